// The map: the wiki's graph coloured by community, beside what stands out in it.
import type { GraphInsight, GraphMap } from "../../../pkg/catena";
import { offerResearch } from "../../follow/research";
import type { MapDrawing } from "../../map/drawing";
import { neighboursOf } from "../../map/neighbours";
import { t } from "../../strings";
import { failureText } from "../../strings/from-core";
import { button, checkbox, emptyState, hint, problem } from "../../ui/elements";
import { openFile } from "../../ui/links";
import { MAP } from "../open";
import { keepFresh, loader, viewOf } from "../view";
import { Panel } from "./panel";

/** A longer list of suggestions makes typing slow. Any other title can still be typed out. */
const SUGGESTED = 1000;
const QUIET_MILLISECONDS = 3000;

export class MapView extends viewOf(MAP) {
  private drawing: MapDrawing | undefined;
  private map: GraphMap = { nodes: [], edges: [] };
  /** The path of each name that the fields suggest. */
  private suggested = new Map<string, string>();
  private panel: Panel | undefined;
  private inferred = true;
  /** What is drawn, to tell whether an operation changed it. */
  private drawn = "";
  /** Counts what was asked of the panel, so that a slow answer does not replace a later one. */
  private asked = 0;
  private isClosed = false;
  private readonly form = this.contentEl.createEl("form", { cls: "catena-map-tools" });
  private readonly titles = this.contentEl.createEl("datalist", { attr: { id: `catena-titles-${Math.random()}` } });
  private readonly stateEl = this.contentEl.createDiv();
  private readonly bodyEl = this.contentEl.createDiv("catena-map-body");
  private readonly from = this.field(t.map.from);
  private readonly to = this.field(t.map.to);

  override async onOpen(): Promise<void> {
    const { catena, form } = this;
    // The graph library is evaluated here, not when the plugin starts.
    const load = () =>
      Promise.all([catena.core.call("graph", { map: true, inferred: this.inferred }), import("../../map/drawing")]);
    const refresh = loader(catena, this.stateEl, load, ([insight, { MapDrawing }]) => this.draw(insight, MapDrawing));
    form.createEl("button", { text: t.map.show, cls: "mod-cta", attr: { type: "submit" } });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const named = ({ value }: HTMLInputElement): string => this.suggested.get(value.trim()) ?? value.trim();
      void this.find(named(this.from), named(this.to));
    });
    button(form, t.map.whole, () => this.showAll(true)).buttonEl.type = "button";
    const inferred = checkbox(form, t.map.inferredEdges);
    inferred.checked = this.inferred;
    inferred.addEventListener("change", () => {
      this.inferred = inferred.checked;
      refresh();
    });
    this.register(this.resized.on(() => this.drawing?.resize()));
    this.register(catena.closing.on(() => void this.onClose()));
    this.registerEvent(this.app.workspace.on("css-change", () => this.drawing?.restyle()));
    keepFresh(this, refresh, { quiet: QUIET_MILLISECONDS, waitsForJobs: true });
  }

  override async onClose(): Promise<void> {
    this.isClosed = true;
    this.drawing?.close();
    this.drawing = undefined;
  }

  private field(label: string): HTMLInputElement {
    const attr = { "aria-label": label, list: this.titles.id };
    return this.form.createEl("input", { type: "text", placeholder: label, attr });
  }

  private draw(insight: GraphInsight, Drawing: typeof MapDrawing): void {
    const signature = JSON.stringify(insight);
    if (this.isClosed || signature === this.drawn) return;
    const map = (this.map = insight.map ?? { nodes: [], edges: [] });
    this.drawn = signature;
    this.drawing?.close();
    this.drawing = this.panel = undefined;
    this.bodyEl.empty();
    this.titles.empty();
    if (map.nodes.length === 0) return void emptyState(this.bodyEl, MAP.icon, t.map.empty);
    this.suggested = suggestionsFor(map);
    for (const value of this.suggested.keys()) this.titles.createEl("option", { value });
    const stage = this.bodyEl.createDiv({ cls: "catena-map-stage", attr: { role: "img", "aria-label": t.map.title } });
    this.panel = new Panel(this.app, this.bodyEl.createDiv("catena-map-panel catena-scroll"), insight, map, {
      select: (node) => this.select(node, true),
      mark: (nodes) => this.drawing?.mark(nodes),
      connect: (from, to) => void this.find(from, to),
      back: () => this.showAll(false),
      offerResearch: (parent, question) => offerResearch(this.catena, parent, question),
    });
    try {
      this.drawing = new Drawing(stage, map, {
        select: (node) => (node === undefined ? this.showAll(false) : this.select(node, false)),
        open: (node) => void openFile(this.app, map.nodes[node]?.path ?? "", {}, "tab"),
      });
    } catch {
      stage.remove();
      this.bodyEl.prepend(hint(this.bodyEl, t.map.noWebGl));
    }
    this.panel.showAll();
  }

  private showAll(resets: boolean): void {
    this.asked++;
    this.panel?.showAll();
    this.drawing?.mark(undefined);
    if (resets) this.drawing?.lookAt();
  }

  private select(node: number, moves: boolean): void {
    this.asked++;
    const neighbours = neighboursOf(this.map, node);
    this.panel?.showPage(node, neighbours);
    this.drawing?.mark([node, ...neighbours.map((other) => other.node)], node);
    if (moves) this.drawing?.lookAt(node);
  }

  /** The core knows pages by title and alias too, so even one page is looked up as a path to itself. */
  private async find(from: string, to: string): Promise<void> {
    if (!from && !to) return this.showAll(true);
    const asked = ++this.asked;
    try {
      const path = await this.catena.core.call("graph_path", {
        from: from || to,
        to: to || from,
        inferred: this.inferred,
      });
      if (asked !== this.asked || !this.panel) return;
      if (path.from === path.to) return this.select(this.panel.nodeOf(path.from), true);
      this.drawing?.mark(this.panel.showPath(path));
      this.drawing?.lookAt();
    } catch (thrown) {
      if (asked !== this.asked || !this.panel) return;
      this.drawing?.mark(undefined);
      problem(this.panel.restart(), failureText(thrown));
    }
  }
}

/** A name for each of the best-linked pages, with its path: its title, or the path itself where two share a title. */
function suggestionsFor({ nodes }: GraphMap): Map<string, string> {
  const uses = new Map<string, number>();
  for (const { title } of nodes) uses.set(title.toLowerCase(), (uses.get(title.toLowerCase()) ?? 0) + 1);
  const best = [...nodes].sort((one, other) => other.degree - one.degree).slice(0, SUGGESTED);
  return new Map(best.map(({ title, path }) => [uses.get(title.toLowerCase()) === 1 ? title : path, path]));
}
