// Writes an export. It replaces only what an earlier export wrote and nobody has changed since: a folder keeps a list
// of its files' hashes, and a single file ends with its own.
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { CatenaError } from "../plugin/core/errors";
import { attempt, ifPresent, quietly, replaceFile } from "./disk.mts";
import type { Spool } from "./export-spool.mts";

const MANIFEST = ".catena-export.json";
/** A comment in Markdown, HTML and XML alike. */
const SEAL = /<!-- catena-export (\w+) -->\n$/;

export interface Written {
  /** Files that were not an export's, and that `force` replaced. */
  overwritten: string[];
  /** Files of an earlier export that this one no longer has. */
  removed: string[];
}

export interface WriteOptions {
  force: boolean;
  dryRun: boolean;
}

/** Writes the spool's only file. */
export function writeExportFile(file: string, spool: Spool, { force, dryRun }: WriteOptions): Written {
  const overwritten = refuseUnless(force, isForeign(read(file)) ? [file] : []);
  const [path = ""] = spool.paths();
  function* sealed(): Generator<Uint8Array> {
    yield* spool.pieces(path);
    yield Buffer.from(`<!-- catena-export ${hash(spool.pieces(path))} -->\n`);
  }
  if (!dryRun) attempt(`write ${file}`, () => replaceFile(file, sealed()));
  return { overwritten, removed: [] };
}

function isForeign(old: Buffer | undefined): boolean {
  if (!old?.length) return false;
  const [seal = "", sum] = SEAL.exec(old.subarray(-100).toString()) ?? [];
  return sum !== hash([old.subarray(0, old.length - seal.length)]);
}

export function writeExportFolder(folder: string, spool: Spool, options: WriteOptions): Written {
  const known = manifestOf(folder);
  const now = new Map(spool.paths().map((path) => [path, hash(spool.pieces(path))]));
  const found = new Map<string, string>();
  for (const path of new Set([...now.keys(), ...known.keys()])) {
    const bytes = read(inside(folder, path));
    if (bytes) found.set(path, hash([bytes]));
  }
  const changed = [...now].filter(([path]) => found.get(path) !== now.get(path));
  const isOurs = (path: string): boolean => found.has(path) && found.get(path) === known.get(path);
  const foreign = changed.filter(([path]) => found.has(path) && !isOurs(path)).map(([path]) => join(folder, path));
  const overwritten = refuseUnless(options.force, foreign);
  const removed = [...known.keys()].filter((path) => !now.has(path) && isOurs(path));
  if (options.dryRun) return { overwritten, removed };

  const record = (hashes: Iterable<[string, string]>): void => {
    const text = `${JSON.stringify({ version: 1, files: Object.fromEntries(hashes) }, null, 1)}\n`;
    attempt(`write ${folder}`, () => replaceFile(join(folder, MANIFEST), Buffer.from(text)));
  };
  // New files are listed first, so that after an interruption every file is still known, as old or as new.
  record([...now, ...[...known].filter(([path]) => found.has(path))]);
  // Removing comes first, since on many disks a new name may be an old one in another case.
  for (const path of removed) {
    attempt(`delete ${path}`, () => fs.rmSync(join(folder, path)));
    for (let above = dirname(path); above !== "."; above = dirname(above))
      quietly(() => fs.rmdirSync(join(folder, above)));
  }
  for (const path of now.keys()) {
    const file = join(folder, path);
    if (found.get(path) === now.get(path) && fs.existsSync(file)) continue;
    attempt(`write ${file}`, () => {
      fs.mkdirSync(dirname(file), { recursive: true });
      fs.writeFileSync(file, Buffer.concat([...spool.pieces(path)]));
    });
  }
  record(now);
  return { overwritten, removed };
}

function refuseUnless(force: boolean, files: string[]): string[] {
  if (force || files.length === 0) return files;
  const named = files.slice(0, 3).join(", ") + (files.length > 3 ? ` and ${files.length - 3} more` : "");
  const message = `The export would overwrite ${named}, which it did not write or which changed since. Nothing was written. Choose another place, or add --force.`;
  throw new CatenaError("conflict", message);
}

/** A list that cannot be read vouches for nothing. */
function manifestOf(folder: string): Map<string, string> {
  const text = read(join(folder, MANIFEST))?.toString() ?? "";
  const entries = quietly(() => Object.entries((JSON.parse(text) as { files: Record<string, string> }).files)) ?? [];
  return new Map(entries.filter(([path]) => quietly(() => inside(folder, path))));
}

/** The file at a path in the folder, unless the path climbs out or runs through a symbolic link. */
function inside(folder: string, path: string): string {
  let file = folder;
  for (const name of path.split(process.platform === "win32" ? /[\\/]/ : "/")) {
    file = join(file, name);
    if (/^\.{0,2}$/.test(name) || quietly(() => fs.lstatSync(file).isSymbolicLink())) {
      throw new CatenaError("io", `${file} may lead out of the export's folder. Remove it, or choose another folder.`);
    }
  }
  return file;
}

function read(file: string): Buffer | undefined {
  return attempt(`write ${file}`, () => ifPresent(() => fs.readFileSync(file)));
}

function hash(pieces: Iterable<Uint8Array>): string {
  const hasher = createHash("sha256");
  for (const piece of pieces) hasher.update(piece);
  return hasher.digest("hex").slice(0, 16);
}
