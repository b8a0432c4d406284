// Places the pages with ForceAtlas2. Each community starts on a patch of its own, so a few rounds are enough.
// A large graph is only packed: showing rounds of forces over it would hold up the window for seconds each.
import Graph from "graphology";
import forceAtlas2 from "graphology-layout-forceatlas2";
import Supervisor from "graphology-layout-forceatlas2/worker";
import type { GraphMap } from "../../pkg/catena";
import { isLarge } from "./neighbours";

export interface Point {
  x: number;
  y: number;
}

/** Up to this many pages are laid out at once, within a tenth of a second. More go to a worker. */
const AT_ONCE = 150;
const GOLDEN_ANGLE = 2.399963;

/** Calls `show` at once, and again while the layout improves. Returns what stops it. */
export function layOut(map: GraphMap, sizes: number[], show: (points: Point[]) => void): () => void {
  const { nodes, edges } = map;
  if (isLarge(map)) {
    show(packed(map, sizes));
    return () => undefined;
  }
  const graph = new Graph<Point>({ type: "undirected" });
  let before = 0;
  const centres = sizes.map((size, at) => sunflower((before += size) - size / 2, at, 14));
  const placed = sizes.map(() => 0);
  nodes.forEach(({ community }, at) => {
    const rank = (placed[community] = (placed[community] ?? 0) + 1);
    const [centre = { x: 0, y: 0 }, offset] = [centres[community], sunflower(rank, rank, 6)];
    graph.addNode(at, { x: centre.x + offset.x, y: centre.y + offset.y });
  });
  for (const { from, to, kind } of edges) {
    const isInside = nodes[from]?.community === nodes[to]?.community;
    graph.addEdge(from, to, { weight: (isInside ? 1 : 0.2) * (kind === "link" ? 1 : 0.3) });
  }
  const settings = { ...forceAtlas2.inferSettings(graph), barnesHutOptimize: nodes.length > 600 };
  const report = (): void => show(graph.mapNodes((_, { x, y }) => ({ x, y })));
  if (nodes.length <= AT_ONCE) {
    forceAtlas2.assign(graph, { iterations: 300, settings });
    report();
    return () => undefined;
  }

  report();
  const worker = new Supervisor(graph, { settings });
  // Drawing costs the window far more than a round costs the worker, so only some rounds are shown.
  const showing = window.setInterval(report, 250 + nodes.length / 4);
  const ending = window.setTimeout(() => (stop(), report()), Math.min(2500 + 3 * nodes.length, 20_000));
  const stop = (): void => {
    window.clearInterval(showing);
    window.clearTimeout(ending);
    worker.kill();
  };
  worker.start();
  return stop;
}

/** A disc for each community, in rings around the first. Its best connected pages lie in its middle. */
function packed({ nodes }: GraphMap, sizes: number[]): Point[] {
  let [inner, outer, angle] = [0, 0, Infinity];
  const centres = sizes.map((size): Point => {
    const radius = Math.sqrt(size) * 1.1 + 0.5;
    if (outer === 0) return ((outer = radius), { x: 0, y: 0 });
    const half = (): number => Math.asin(radius / (inner + radius));
    if (angle + 2 * half() > 2 * Math.PI) [inner, angle] = [outer, 0];
    const [distance, middle] = [inner + radius, angle + half()];
    angle += 2 * half();
    outer = Math.max(outer, distance + radius);
    return { x: distance * Math.cos(middle), y: distance * Math.sin(middle) };
  });
  const placed = sizes.map(() => 0);
  const points: Point[] = [];
  for (const [at, { community }] of [...nodes.entries()].sort(([, one], [, other]) => other.degree - one.degree)) {
    const rank = placed[community] ?? 0;
    const [centre = { x: 0, y: 0 }, offset] = [centres[community], sunflower(rank, rank, 1)];
    placed[community] = rank + 1;
    points[at] = { x: centre.x + offset.x, y: centre.y + offset.y };
  }
  return points;
}

function sunflower(area: number, turn: number, spacing: number): Point {
  const radius = spacing * Math.sqrt(area);
  return { x: radius * Math.cos(turn * GOLDEN_ANGLE), y: radius * Math.sin(turn * GOLDEN_ANGLE) };
}
