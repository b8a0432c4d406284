// What the suites share: the shape of a result, the public data, the shipped wasm and a vault in memory.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import init, { type Host } from "../pkg/catena";
import { loadCore, type Operation, type Request, type Result } from "../plugin/core/core";

export interface Row {
  measure: string;
  value: string;
  target?: string;
  met?: boolean;
}

export type Suite = () => Promise<Row[]>;
export type Files = Map<string, { bytes: Uint8Array; modified: number }>;

export interface Bench {
  call: <Name extends Operation>(name: Name, request: Request<Name>) => Promise<Result<Name>>;
  /** All that the wasm has ever needed at once, since its memory never shrinks. */
  wasmBytes: () => number;
}

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** The folder of a public data set, if it is there. */
export function dataSet(name: string): string | undefined {
  const folder = join(process.env.CATENA_DATA ?? join(ROOT, "..", "shared", "data"), name);
  if (existsSync(folder)) return folder;
  console.log(`Skipped: ${folder} is absent. Set CATENA_DATA.`);
  return undefined;
}

export function filesOf(notes: Iterable<[string, string]>): Files {
  return new Map(Array.from(notes, ([path, text]) => [path, { bytes: Buffer.from(text), modified: 1 }]));
}

/** A new core over files in memory, so that no figure depends on the disk. */
export async function openCore(
  files: Files,
  state = new Map<string, Uint8Array>(),
  more: Partial<Host> = {},
): Promise<Bench> {
  const core = await loadCore(readFileSync(join(ROOT, "pkg", "release.wasm")));
  const { memory } = await init(undefined as never);
  // A suite that needs more of a host, such as a model, gives it in `more`.
  const host: Partial<Host> = {
    list: () =>
      Promise.resolve(Array.from(files, ([path, { bytes, modified }]) => ({ path, modified, size: bytes.length }))),
    read: (paths) => Promise.resolve(paths.map((path) => files.get(path)?.bytes ?? null)),
    readState: (name) => Promise.resolve(state.get(name) ?? null),
    writeState: (name, bytes) => Promise.resolve(void (bytes ? state.set(name, bytes) : state.delete(name))),
    listState: (folder) =>
      Promise.resolve(
        [...state.keys()].filter((name) => name.startsWith(`${folder}/`)).map((name) => name.slice(folder.length + 1)),
      ),
    isReadOnly: () => Promise.resolve(false),
    describeModel: () => Promise.resolve(null),
    holder: () => "bench",
    isAlive: () => Promise.resolve(false),
    now: () => ({ milliseconds: Date.now(), date: "2026-01-01" }),
    sleep: () => Promise.resolve(),
    progress: () => undefined,
    checkpoint: () => Promise.resolve(),
    ...more,
  };
  return { call: (name, request) => core(host as Host, name, request), wasmBytes: () => memory.buffer.byteLength };
}

/** Runs a script in a process of its own, for a cold start and a clean heap, and returns the JSON that it prints. */
export function isolated<T>(script: URL, ...args: string[]): T {
  const flags = [...process.execArgv, "--expose-gc", fileURLToPath(script), ...args];
  return JSON.parse(execFileSync(process.execPath, flags, { encoding: "utf8", stdio: ["ignore", "pipe", 2] })) as T;
}

export async function milliseconds(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function median(values: number[]): number {
  return [...values].sort((left, right) => left - right)[Math.floor(values.length / 2)] ?? NaN;
}
