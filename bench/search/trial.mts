// One cold run of one engine, in a process of its own. It prints a `Trial`.
//   trial.mts ENGINE SCIFACT_FOLDER | trial.mts catena NOTE_COUNT | trial.mts cache SCIFACT_FOLDER CACHE_FILE
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { deserialize, serialize } from "node:v8";
import { filesOf, median, milliseconds, openCore } from "../suite.mts";
import { noteOf, scifact, seededVault } from "./data.mts";
import { PEERS, searcherOf, type Searcher } from "./engines.mts";

/** Times in milliseconds. */
export interface Trial {
  build: number;
  /** What building added. For a peer that is its index; for us the index, the notes' text and the peak of scratch. */
  bytes: number;
  /** The wasm's stack and static tables, before any note. */
  empty?: number;
  /** The mean. */
  query: number;
  /** The median time to take in one changed note. */
  change?: number;
}

const [engine = "", source = "", cacheFile] = process.argv.slice(2);
const collection = /^\d+$/.test(source) ? undefined : scifact(source);
const peer = PEERS[engine];
console.log(JSON.stringify(await (peer ? tryPeer(peer) : tryOurs())));

async function tryPeer(build: (typeof PEERS)[string]): Promise<Trial> {
  const before = heapBytes();
  let search: Searcher = () => [];
  const time = await milliseconds(() => (search = build(collection?.documents ?? [])));
  const bytes = heapBytes() - before;
  return { build: time, bytes, query: await timeQueries(search, collection?.questions.map(({ text }) => text) ?? []) };
}

async function tryOurs(): Promise<Trial> {
  const files = filesOf(collection?.documents.map(noteOf) ?? seededVault(Number(source)));
  const isCached = cacheFile !== undefined && existsSync(cacheFile);
  const state = isCached
    ? (deserialize(readFileSync(cacheFile)) as Map<string, Uint8Array>)
    : new Map<string, Uint8Array>();
  const core = await openCore(files, state, isCached ? { read: () => Promise.reject(new Error("Not cached.")) } : {});
  const used = (): number => core.wasmBytes() + gcThen(() => process.memoryUsage().heapUsed);
  const [before, empty] = [used(), core.wasmBytes()];
  const start = performance.now();
  const { problems } = await core.call("index_notes", { watch: true, keep_cache: cacheFile !== undefined });
  const build = performance.now() - start;
  if (problems.length > 0) throw new Error(problems[0]?.message);
  const bytes = Math.max(used() - before, core.wasmBytes() - empty);
  if (cacheFile !== undefined) {
    if (!isCached) writeFileSync(cacheFile, serialize(state));
    return { build, bytes, empty, query: NaN };
  }

  const sample = [...files].filter((_, at) => at % Math.floor(files.size / 100) === 0);
  const lastWords = ([, file]: (typeof sample)[number]): string =>
    String(file.bytes).split(" ").slice(-12, -4).join(" ");
  const query = await timeQueries(
    searcherOf(core),
    collection?.questions.map(({ text }) => text) ?? sample.map(lastWords),
  );
  const changes: number[] = [];
  for (const [path, file] of sample) {
    const bytes = Buffer.concat([file.bytes, Buffer.from("\nA new sentence about [[salmon]] and bridges.\n")]);
    files.set(path, { bytes, modified: 2 });
    changes.push(
      await milliseconds(() => core.call("update_index", { changed: [{ path, modified: 2, size: bytes.length }] })),
    );
  }
  return { build, bytes, empty, query, change: median(changes) };
}

/** Every engine first warms up for half a second. None of them caches results. */
async function timeQueries(search: Searcher, queries: string[]): Promise<number> {
  for (let at = 0, end = performance.now() + 500; performance.now() < end; at++)
    await search(queries[at % queries.length] ?? "");
  const total = await milliseconds(async () => {
    for (const query of queries) await search(query);
  });
  return total / queries.length;
}

function heapBytes(): number {
  const { heapUsed, arrayBuffers } = gcThen(() => process.memoryUsage());
  return heapUsed + arrayBuffers;
}

function gcThen<T>(measure: () => T): T {
  globalThis.gc?.();
  globalThis.gc?.();
  return measure();
}
