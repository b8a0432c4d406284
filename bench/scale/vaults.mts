// Wikis of 100, 1,000 and 5,000 SciFact abstracts, compiled by `builtin`, and the command line run on them.
// They take minutes to make, so they are kept in .cache/scale, or in CATENA_SCALE_VAULTS. Delete that to make them anew.
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { noteOf, scifact } from "../search/data.mts";
import { ROOT, dataSet } from "../suite.mts";

export const SIZES = [100, 1000, 5000];
export const STATE = join(".obsidian", "plugins", "catena-wiki");
const BATCH = 500;
/** Reports what the process has used on file descriptor 3, as it ends. */
const METER = `import{writeSync}from"node:fs";process.on("exit",()=>writeSync(3,JSON.stringify(process.resourceUsage())))`;

export interface Cost {
  /** CPU time of all threads. */
  seconds: number;
  peakBytes: number;
  stdout: string;
}

export interface Vault {
  size: number;
  root: string;
  /** The last batch that went into it. */
  batch: Omit<Cost, "stdout"> & { sources: number };
}

export interface Material {
  vaults: Vault[];
  /** Abstracts that are in none of them. */
  spare: [string, string][];
}

/** Runs the built command line in a new process. */
export async function catena(root: string, ...args: string[]): Promise<Cost> {
  const meter = `--import=data:text/javascript,${encodeURIComponent(METER)}`;
  const child = spawn(process.execPath, [meter, join(ROOT, "dist", "catena.mjs"), ...args, "--vault", root], {
    stdio: ["ignore", "pipe", "pipe", "pipe"],
  });
  const read = (at: number): Promise<string> => text(child.stdio[at] as NodeJS.ReadableStream);
  const [stdout, stderr, usage] = await Promise.all([read(1), read(2), read(3), once(child, "close")]);
  // Lint exits with 3 when it has findings.
  if (child.exitCode !== 0 && child.exitCode !== 3) throw new Error(`catena ${args.join(" ")}: ${stderr}${stdout}`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(usage) as NodeJS.ResourceUsage;
  return { seconds: (userCPUTime + systemCPUTime) / 1e6, peakBytes: maxRSS * 1024, stdout };
}

export async function material(): Promise<Material | undefined> {
  const folder = dataSet("scifact");
  if (!folder) return undefined;
  const notes = scifact(folder).documents.map(noteOf);
  const home = process.env.CATENA_SCALE_VAULTS ?? join(ROOT, ".cache", "scale");
  const vaults: Vault[] = [];
  for (const size of SIZES) {
    const root = join(home, String(size));
    if (!fs.existsSync(`${root}.json`)) await grow(root, vaults.at(-1), notes.slice(0, size));
    vaults.push({ size, root, batch: JSON.parse(fs.readFileSync(`${root}.json`, "utf8")) as Vault["batch"] });
  }
  return { vaults, spare: notes.slice(Math.max(...SIZES)) };
}

/** A copy of the smaller vault takes in the rest. One that was interrupted goes on. */
async function grow(root: string, smaller: Vault | undefined, notes: [string, string][]): Promise<void> {
  if (smaller && !fs.existsSync(root)) fs.cpSync(smaller.root, root, { recursive: true, preserveTimestamps: true });
  fs.mkdirSync(join(root, "raw"), { recursive: true });
  const waiting = notes.filter(([name]) => !fs.existsSync(join(root, "raw", name)));
  let batch: Vault["batch"];
  do {
    const added = waiting.splice(0, BATCH);
    for (const [name, note] of added) fs.writeFileSync(join(root, "raw", name), note);
    const { seconds, peakBytes } = await catena(root, "compile", "--model", "builtin");
    batch = { sources: added.length, seconds, peakBytes };
    console.log(`Compiled ${notes.length - waiting.length} sources: ${seconds.toFixed(0)} s, ${mb(peakBytes)}.`);
  } while (waiting.length > 0);
  fs.writeFileSync(`${root}.json`, JSON.stringify(batch));
}

export function filesUnder(folder: string): string[] {
  if (!fs.existsSync(folder)) return [];
  const entries = fs.readdirSync(folder, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
}

export function bytesUnder(folder: string): number {
  return filesUnder(folder).reduce((sum, file) => sum + fs.statSync(file).size, 0);
}

export const mb = (bytes: number): string => `${(bytes / 1e6).toFixed(bytes < 1e7 ? 1 : 0)} MB`;
export const times = (ratio: number): string => `${ratio.toFixed(ratio < 10 ? 2 : 0)}×`;
