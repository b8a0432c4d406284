// Communities against leidenalg for quality, and against graphology's Louvain for speed. Each peer gets the very graph
// that the core reports, and the core's modularity is computed again here.
import { spawnSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import Graph from "graphology";
import louvain from "graphology-communities-louvain";
import type { GraphMap } from "../../pkg/catena";
import { dataSet, filesOf, median, milliseconds, openCore, type Row } from "../suite.mts";

const PAGES = 10_000;
const ROUNDS = 7;

export async function run(): Promise<Row[]> {
  return [...(await quality()), ...(await speed())];
}

async function quality(): Promise<Row[]> {
  const data = dataSet("wiki-21ideas");
  if (!data) return [];
  const paths = readdirSync(join(data, "vault"), { recursive: true, encoding: "utf8" }).filter((path) =>
    path.endsWith(".md"),
  );
  const { call } = await openCore(
    filesOf(paths.map((path) => [path, readFileSync(join(data, "vault", path), "utf8")])),
  );
  const rows: Row[] = [];
  for (const folder of ["", "wiki-en", "wiki-ru"]) {
    const map = (await call("graph", { folder, map: true })).map!;
    const [pairs, ours] = [pairsOf(map), modularity(map)];
    const measure = `21ideas ${folder || "whole"}, ${map.nodes.length} pages and ${pairs.length} links: modularity`;
    const input = JSON.stringify({ nodes: map.nodes.length, pairs });
    const script = fileURLToPath(new URL("leiden.py", import.meta.url));
    const peer = spawnSync(process.env.PYTHON ?? "python3", [script], { input, encoding: "utf8" });
    if (peer.status !== 0) {
      console.log("Skipped the comparison: leidenalg is absent. Run `pip install leidenalg`, or set PYTHON.");
      return [{ measure, value: ours.toFixed(4) }];
    }
    const best = Math.max(...(JSON.parse(peer.stdout) as number[]));
    const value = `${ours.toFixed(4)}, leidenalg's best of ten ${best.toFixed(4)}`;
    rows.push({ measure, value, target: "within 0.01", met: ours >= best - 0.01 });
  }
  return rows;
}

async function speed(): Promise<Row[]> {
  const stages: number[] = [];
  const progress = ({ step }: { step: string }): void => void (step === "graph" && stages.push(performance.now()));
  const { call } = await openCore(filesOf(notes()), undefined, { progress });
  const map = (await call("graph", { map: true, inferred: false })).map!;
  const pairs = pairsOf(map);
  const seen: Record<string, number[]> = {};
  const note = (name: string, value: number): void => void (seen[name] ??= []).push(value);
  for (let seed = 1; seed <= ROUNDS; seed++) {
    const start = performance.now();
    note("our quality", (await call("graph", { inferred: false, seed })).modularity);
    note("links only", performance.now() - start);
    note("ours", stages.at(-1)! - stages.at(-2)!);
    note("everything", await milliseconds(() => call("graph", { seed })));

    const graph = new Graph({ type: "undirected" });
    map.nodes.forEach((_, at) => graph.addNode(at));
    for (const [from, to] of pairs) graph.addEdge(from, to);
    let found: Record<string, number> = {};
    note("theirs", await milliseconds(() => (found = louvain(graph, { rng: random(seed) }))));
    note(
      "their quality",
      modularity({ ...map, nodes: map.nodes.map((node, at) => ({ ...node, community: found[at]! })) }),
    );
  }
  const of = (name: string): number => median(seen[name] ?? []);
  const time = (name: string): string => `${of(name).toFixed(0)} ms`;
  return [
    {
      measure: `${PAGES} pages and ${pairs.length} links: finding communities`,
      value: `${time("ours")}, Louvain ${time("theirs")} (${(of("theirs") / of("ours")).toFixed(1)} times)`,
      target: "faster",
      met: of("ours") < of("theirs"),
    },
    {
      measure: "their modularity",
      value: `${of("our quality").toFixed(4)}, Louvain ${of("their quality").toFixed(4)}`,
      target: "no lower",
      met: of("our quality") >= of("their quality"),
    },
    { measure: "the whole operation on indexed notes, links only", value: time("links only") },
    { measure: "the whole operation on indexed notes, with inferred edges", value: time("everything") },
  ];
}

/** Pages in topics of 20 to 400. Links favour a topic's first pages, and three in ten leave the topic. */
function* notes(): Iterable<[string, string]> {
  const next = random(42);
  const filler = "The survey went on through the winter, and its findings were checked against older records.";
  for (let first = 0; first < PAGES;) {
    const size = Math.min(PAGES - first, 20 + Math.floor(380 * next() ** 3));
    const other = (): number => Math.floor(next() < 0.3 ? PAGES * next() : first + size * next() ** 2);
    for (let page = first; page < first + size; page++) {
      const lines = Array.from({ length: 3 + Math.floor(9 * next()) }, () => `${filler} See [[Subject ${other()}]].`);
      yield [`notes/Subject ${page}.md`, `${lines.join("\n\n")}\n\nSubject ${other()} comes up too.\n`];
    }
    first += size;
  }
}

function pairsOf({ edges }: GraphMap): [number, number][] {
  return edges.filter(({ kind }) => kind === "link").map(({ from, to }) => [from, to]);
}

function modularity(map: GraphMap): number {
  const pairs = pairsOf(map).map((ends) => ends.map((end) => map.nodes[end]!.community));
  const degrees = new Map<number, number>();
  for (const community of pairs.flat()) degrees.set(community, (degrees.get(community) ?? 0) + 1);
  const expected = [...degrees.values()].reduce((sum, degree) => sum + (degree / (2 * pairs.length)) ** 2, 0);
  return pairs.filter(([one, other]) => one === other).length / pairs.length - expected;
}

/** A linear congruential generator, which is enough to make runs repeatable. */
function random(seed: number): () => number {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}
