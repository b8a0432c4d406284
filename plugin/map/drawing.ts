// Draws the graph with Sigma, for the plugin's map and for the exported site. Titles are painted, never parsed.
import Graph from "graphology";
import Sigma from "sigma";
import type { NodeLabelDrawingFunction } from "sigma/rendering";
import type { GraphMap, MapEdge } from "../../pkg/catena";
import { colourOf, mixed } from "./colours";
import { layOut } from "./layout";
import { isLarge } from "./neighbours";

/** Nodes are named by their position in `GraphMap.nodes`. */
export interface MapEvents {
  /** `undefined` is a click beside every page. */
  select(node: number | undefined): void;
  open(node: number): void;
}

const MAX_LABEL = 36;
/** Up to this many highlighted pages all get their label. */
const LABELLED = 14;
/** A large map draws at most this many edges of the highlighted pages. */
const MARKED_EDGES = 3000;

export class MapDrawing {
  private readonly graph = new Graph({ type: "undirected" });
  private readonly sigma: Sigma;
  private readonly stopLayout: () => void;
  private theme = { text: "#222222", ground: "#ffffff" };
  private marked: Set<number> | undefined;
  private centre: number | undefined;
  private stopDrag: AbortController | undefined;

  /** Throws where there is no WebGL. The container's `color` and `background-color` are the theme. */
  constructor(
    private readonly container: HTMLElement,
    private readonly map: GraphMap,
    events: MapEvents,
  ) {
    const { graph } = this;
    const sizes: number[] = [];
    for (const { community } of map.nodes) sizes[community] = (sizes[community] ?? 0) + 1;
    const most = map.nodes.reduce((degree, node) => Math.max(degree, node.degree), 1);
    const unit = Math.max(1, Math.min(6, 50 / Math.sqrt(map.nodes.length)));
    map.nodes.forEach(({ title, community, degree }, at) => {
      const letters = [...title];
      graph.addNode(at, {
        label: letters.length > MAX_LABEL ? `${letters.slice(0, MAX_LABEL).join("")}…` : title,
        color: colourOf(community, sizes[community] ?? 0),
        size: isLarge(map) ? 1.2 + 5 * (degree / most) : unit + (6 + unit / 2) * Math.sqrt(degree / most),
        x: 0,
        y: 0,
      });
    });
    if (!isLarge(map)) this.addEdges(map.edges);
    this.stopLayout = layOut(map, Array.from(sizes), (points) =>
      graph.updateEachNodeAttributes((key, node) => ({ ...node, ...points[Number(key)] })),
    );
    try {
      this.sigma = this.start();
    } catch (thrown) {
      this.stopLayout();
      throw thrown;
    }
    this.sigma.on("clickNode", ({ node }) => events.select(Number(node)));
    this.sigma.on("clickStage", () => events.select(undefined));
    this.sigma.on("doubleClickNode", (event) => {
      event.preventSigmaDefault();
      events.open(Number(event.node));
    });
    container.addEventListener("pointerdown", () => this.followDrag(container.ownerDocument));
    this.restyle();
  }

  /** Sigma follows a drag only in the document that loaded it. A pop-out window has a document of its own. */
  private followDrag(owner: Document): void {
    this.stopDrag?.abort();
    if (owner === window.document) return;
    this.stopDrag = new AbortController();
    const [mouse, touch] = [this.sigma.getMouseCaptor(), this.sigma.getTouchCaptor()];
    const options = { signal: this.stopDrag.signal, passive: false };
    owner.addEventListener("mousemove", (event) => mouse.handleMove(event), options);
    owner.addEventListener("mouseup", (event) => mouse.handleUp(event), options);
    owner.addEventListener("touchmove", (event) => touch.handleMove(event), options);
    owner.addEventListener("touchend", (event) => touch.handleLeave(event), options);
  }

  /** Fades all but these pages; `undefined` shows all again. With a `centre`, only its edges stand out. */
  mark(nodes: number[] | undefined, centre?: number): void {
    [this.marked, this.centre] = [nodes && new Set(nodes), centre];
    if (isLarge(this.map)) {
      this.graph.clearEdges();
      this.addEdges(this.map.edges.filter((edge) => this.isMarked(edge)).slice(0, MARKED_EDGES));
    }
    this.sigma.refresh();
  }

  /** Moves a page to the middle; without one, shows the whole map. So does a large map, where neighbours lie all over. */
  lookAt(node?: number): void {
    const { x, y } = (node !== undefined && !isLarge(this.map) && this.sigma.getNodeDisplayData(node)) || {
      x: 0.5,
      y: 0.5,
    };
    const ratio = node === undefined || isLarge(this.map) ? 1 : Math.min(1, 12 / Math.sqrt(this.graph.order));
    this.sigma.getCamera().setState({ x, y, ratio });
  }

  restyle(): void {
    const { color, backgroundColor, fontFamily } = getComputedStyle(this.container);
    this.theme = { text: this.hex(color), ground: this.hex(backgroundColor) };
    const text = { color: this.theme.text };
    this.sigma.setSettings({
      labelColor: text,
      edgeLabelColor: text,
      labelFont: fontFamily,
      edgeLabelFont: fontFamily,
    });
  }

  resize(): void {
    this.sigma.scheduleRender();
  }

  close(): void {
    this.stopLayout();
    this.stopDrag?.abort();
    this.sigma.kill();
  }

  private addEdges(edges: MapEdge[]): void {
    for (const { from, to, kind, relation } of edges) {
      this.graph.addEdge(from, to, { from, to, inferred: kind !== "link", label: relation });
    }
  }

  private isMarked({ from, to }: Pick<MapEdge, "from" | "to">): boolean {
    const touches = this.centre === undefined || from === this.centre || to === this.centre;
    return Boolean(touches && this.marked?.has(from) && this.marked.has(to));
  }

  private start(): Sigma {
    const [order, size] = [this.map.nodes.length, this.map.edges.length];
    return new Sigma(this.graph, this.container, {
      allowInvalidContainer: true,
      hideEdgesOnMove: size > 10_000 && !isLarge(this.map),
      renderEdgeLabels: true,
      labelSize: 12,
      edgeLabelSize: 10,
      labelRenderedSizeThreshold: isLarge(this.map) ? 2.5 : order > 150 ? 5 : 0,
      labelDensity: order > 40 ? 0.7 : 4,
      labelGridCellSize: 130,
      minEdgeThickness: 1,
      stagePadding: 60,
      zIndex: true,
      defaultDrawNodeLabel: (...drawn) => this.drawLabel(false, ...drawn),
      defaultDrawNodeHover: (...drawn) => this.drawLabel(true, ...drawn),
      nodeReducer: (key, node) => {
        if (!this.marked) return node;
        if (!this.marked.has(Number(key))) {
          return { ...node, label: null, color: mixed(String(node.color), this.theme.ground, 0.82) };
        }
        const highlighted = Number(key) === this.centre;
        return { ...node, zIndex: 1, highlighted, forceLabel: this.marked.size <= LABELLED };
      },
      edgeReducer: (_, edge) => {
        const { from, to, inferred, label } = edge as { from: number; to: number; inferred: boolean; label?: string };
        const isMarked = this.isMarked({ from, to });
        const strength = isMarked
          ? this.graph.size > 150 && isLarge(this.map)
            ? 0.2
            : 0.5
          : this.marked
            ? 0.05
            : size > 400
              ? 0.14
              : 0.3;
        const color = mixed(this.theme.ground, this.theme.text, inferred ? strength / 2 : strength);
        const isLabelled = isMarked ? (this.marked?.size ?? 0) <= LABELLED : !this.marked && order <= 40;
        return {
          color,
          size: inferred || isLarge(this.map) ? 1 : size > 400 && !isMarked ? 1.4 : 2.2,
          zIndex: Number(isMarked),
          label: isLabelled ? label : null,
        };
      },
    });
  }

  /** Sigma's own labels run off the right edge, and the box of the one pointed at is always white. */
  private drawLabel(boxed: boolean, ...[context, node, settings]: Parameters<NodeLabelDrawingFunction>): void {
    const { x, y, size, label } = node;
    if (!label) return;
    context.font = `${boxed ? 600 : 400} ${settings.labelSize}px ${settings.labelFont}`;
    const width = context.measureText(label).width + 8;
    const fitsRight = x + size + width <= this.container.clientWidth || x - size - width < 0;
    const left = fitsRight ? x + size : x - size - width;
    context.fillStyle = mixed(this.theme.ground, this.theme.text, 0.1);
    if (boxed) context.fillRect(left, y - settings.labelSize + 2, width, settings.labelSize + 8);
    // The outline keeps a label legible over other pages.
    [context.strokeStyle, context.lineWidth, context.lineJoin] = [this.theme.ground, 3, "round"];
    if (!boxed) context.strokeText(label, left + 4, y + settings.labelSize / 3);
    context.fillStyle = this.theme.text;
    context.fillText(label, left + 4, y + settings.labelSize / 3);
  }

  /** A theme may give a colour in any notation, and a painted pixel has only one. */
  private hex(colour: string): string {
    const context = this.container.querySelector<HTMLCanvasElement>("canvas.sigma-hovers")?.getContext("2d");
    if (!context) return "#888888";
    context.fillStyle = colour;
    context.fillRect(0, 0, 2, 2);
    const [...channels] = context.getImageData(0, 0, 1, 1).data.slice(0, 3);
    context.clearRect(0, 0, 2, 2);
    return `#${channels.map((value) => value.toString(16).padStart(2, "0")).join("")}`;
  }
}
