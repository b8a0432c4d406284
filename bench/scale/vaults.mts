// Wikis of 100, 1,000 and 5,000 SciFact abstracts, and the command line run on them. `builtin` compiles the first two.
// The third is five copies of the second under other names, so it has fewer words and more duplicates than a real one.
// They take minutes to make, so they are kept in .cache/scale, or in CATENA_SCALE_VAULTS. Delete that to make them anew.
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { text } from "node:stream/consumers";
import { noteOf, scifact } from "../search/data.mts";
import { ROOT, dataSet } from "../suite.mts";

export const SIZES = [100, 1000, 5000];
export const STATE = join(".obsidian", "plugins", "catena-wiki");
const BATCH = 500;
const MOST_COMPILED = 1000;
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
    const smaller = vaults.at(-1);
    if (!fs.existsSync(`${root}.done`)) {
      await (smaller && size > MOST_COMPILED ? repeat(root, smaller, size) : grow(root, smaller, notes.slice(0, size)));
      fs.writeFileSync(`${root}.done`, "");
    }
    vaults.push({ size, root });
  }
  return { vaults, spare: notes.slice(Math.max(...SIZES)) };
}

/** A copy of the smaller vault takes in the rest. One that was interrupted goes on. */
async function grow(root: string, smaller: Vault | undefined, notes: [string, string][]): Promise<void> {
  if (smaller && !fs.existsSync(root)) fs.cpSync(smaller.root, root, { recursive: true, preserveTimestamps: true });
  fs.mkdirSync(join(root, "raw"), { recursive: true });
  const waiting = notes.filter(([name]) => !fs.existsSync(join(root, "raw", name)));
  do {
    const added = waiting.splice(0, BATCH);
    for (const [name, note] of added) fs.writeFileSync(join(root, "raw", name), note);
    const { seconds, peakBytes } = await catena(root, "compile", "--model", "builtin");
    console.log(`Compiled ${notes.length - waiting.length} sources: ${seconds.toFixed(0)} s, ${mb(peakBytes)}.`);
  } while (waiting.length > 0);
}

/** Each copy's files, and its links to them, start with a word of their own. */
async function repeat(root: string, smaller: Vault, size: number): Promise<void> {
  fs.rmSync(root, { recursive: true, force: true });
  const files = ["raw", "wiki"].flatMap((folder) => filesUnder(join(smaller.root, folder)));
  for (let copy = 0; copy < size / smaller.size; copy++) {
    const renamed = (text: string): string =>
      copy === 0 ? text : text.replace(/\b(raw|wiki\/(concepts|entities|sources))\//g, `$&Copy${copy} `);
    for (const file of files) {
      const path = relative(smaller.root, file).replaceAll(sep, "/");
      if (copy > 0 && renamed(path) === path && path !== "wiki/log.md") continue;
      fs.mkdirSync(dirname(join(root, path)), { recursive: true });
      fs.appendFileSync(join(root, renamed(path)), renamed(fs.readFileSync(file, "utf8")));
    }
  }
  await catena(root, "index");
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
