// Writes that survive a crash or a full disk: a file holds its old bytes or its new ones, never a part.
import { randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { CatenaError } from "../plugin/core/errors";

const TEMPORARY = /^\.catena-(\d+)-\w+\.tmp$/;

const REMEDIES: Record<string, string> = {
  ENOSPC: "the disk is full. Free some space",
  EDQUOT: "the disk quota is used up. Free some space",
  EFBIG: "the file is larger than this disk allows. Raise the limit",
  EROFS: "the disk is read-only. Make it writable",
  EACCES: "permission is denied. Check the permissions of the file and its folder",
  EPERM: "permission is denied. Check the permissions of the file and its folder",
  EBUSY: "another program has it open. Close it there",
  EISDIR: "a folder has that name. Rename the folder",
  ENOTDIR: "a file has the name of its folder. Rename that file",
  EEXIST: "a file has the name of its folder. Rename that file",
  ENAMETOOLONG: "the path is too long. Shorten it",
};

export function codeOf(thrown: unknown): string {
  return (thrown as NodeJS.ErrnoException).code ?? "";
}

/** Runs a file operation, and words its failure for a person. `action` is such as "write wiki/Tea.md". */
export function attempt<T>(action: string, operation: () => T): T {
  try {
    return operation();
  } catch (thrown) {
    if (thrown instanceof CatenaError) throw thrown;
    const remedy = REMEDIES[codeOf(thrown)] ?? `${(thrown as Error).message}. Check the disk`;
    throw new CatenaError("io", `Cannot ${action}: ${remedy}, and try again.`);
  }
}

/** `undefined` where there is no such file or folder. */
export function ifPresent<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (thrown) {
    if (["ENOENT", "ENOTDIR"].includes(codeOf(thrown))) return undefined;
    throw thrown;
  }
}

/** Replaces a file, if `stillWanted` agrees at the last moment, and says whether it did. */
export function replaceFile(
  file: string,
  bytes: Uint8Array | Iterable<Uint8Array>,
  stillWanted: () => boolean = () => true,
): boolean {
  const folder = dirname(file);
  fs.mkdirSync(folder, { recursive: true });
  const mode = fs.statSync(file, { throwIfNoEntry: false })?.mode;
  // A rename would replace a file that its owner made read-only.
  if (mode !== undefined) fs.accessSync(file, fs.constants.W_OK);

  const temporary = join(folder, `.catena-${process.pid}-${randomBytes(4).toString("hex")}.tmp`);
  const descriptor = fs.openSync(temporary, "wx");
  try {
    try {
      if (mode !== undefined && mode !== fs.fstatSync(descriptor).mode) fs.fchmodSync(descriptor, mode);
      for (const piece of bytes instanceof Uint8Array ? [bytes] : bytes) fs.writeFileSync(descriptor, piece);
      fs.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
    if (!stillWanted()) return false;
    fs.renameSync(temporary, file);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
  syncFolder(folder);
  return true;
}

export function removeFile(file: string): void {
  ifPresent(() => fs.unlinkSync(file));
  syncFolder(dirname(file));
}

/** A folder's entries without the hidden ones. Clears away what a killed writer left there. */
export function visibleEntries(folder: string): fs.Dirent[] {
  const entries = ifPresent(() => fs.readdirSync(folder, { withFileTypes: true })) ?? [];
  for (const { name } of entries) {
    const writer = TEMPORARY.exec(name)?.[1];
    if (writer && !isRunning(Number(writer))) quietly(() => fs.unlinkSync(join(folder, name)));
  }
  return entries.filter(({ name }) => !name.startsWith("."));
}

/** A file's path from a folder, spelt as the core spells paths, or `undefined` if it is outside. */
export function pathWithin(folder: string, file: string): string | undefined {
  const path = relative(folder, file);
  const names = path.split(sep);
  return names[0] === ".." || isAbsolute(path) ? undefined : names.join("/").normalize();
}

export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
  } catch (thrown) {
    return codeOf(thrown) === "EPERM";
  }
  // A killed process keeps its number until its parent collects it, which in a container may be never.
  return !/\) Z [^)]*$/.test(quietly(() => fs.readFileSync(`/proc/${pid}/stat`, "utf8")) ?? "");
}

/** For tidying that may fail without harm. */
export function quietly<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch {
    return undefined;
  }
}

/** Keeps the journal ahead of the pages after a power cut. Windows and some network disks cannot do it. */
function syncFolder(folder: string): void {
  const descriptor = quietly(() => fs.openSync(folder, "r"));
  if (descriptor === undefined) return;
  quietly(() => fs.fsyncSync(descriptor));
  fs.closeSync(descriptor);
}
