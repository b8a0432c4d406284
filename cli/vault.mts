// A vault's files under Node. The core's paths are NFC whatever the disk holds. No path leads out of the vault, and
// symbolic links in it are never followed.
import * as fs from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import type { FileStat } from "../pkg/catena";
import { CatenaError } from "../plugin/core/errors";
import { attempt, codeOf, ifPresent, pathWithin, quietly, removeFile, replaceFile, visibleEntries } from "./disk.mts";

export class VaultFolder {
  readonly root: string;
  /** The plugin's folder: settings, caches, the lock and the undo history. */
  readonly stateFolder: string;
  /** Where the last listing found each file, which spares a read the walk down to it. */
  private listed = new Map<string, string>();

  constructor(
    folder: string,
    private readonly warn: (message: string) => void = () => undefined,
  ) {
    if (!attempt(`open ${folder}`, () => ifPresent(() => fs.statSync(folder)))?.isDirectory()) {
      throw new CatenaError("usage", `There is no folder ${folder}. Give the vault's folder with --vault.`);
    }
    this.root = fs.realpathSync(folder);
    this.stateFolder = join(this.root, ".obsidian", "plugins", "catena-wiki");
  }

  list(): FileStat[] {
    const files = new Map<string, FileStat>();
    this.listed = new Map();
    const visit = (folder: string, prefix: string): void => {
      const entries = this.orSkip(prefix || "the vault", () => visibleEntries(folder)) ?? [];
      const taken = new Set(entries.map(({ name }) => name));
      for (const entry of entries) {
        // Names are given in NFC, as Obsidian gives them, unless another file has that spelling.
        const name = taken.has(entry.name.normalize()) ? entry.name : entry.name.normalize();
        taken.add(name);
        const path = prefix + name;
        const file = folder + sep + entry.name;
        if (entry.isDirectory()) visit(file, `${path}/`);
        else if (entry.isSymbolicLink()) this.warn(`${path} is a symbolic link, and was left out.`);
        else if (entry.isFile()) {
          const stat = this.orSkip(path, () => fs.statSync(file, { throwIfNoEntry: false }));
          if (!stat) continue;
          files.set(path, { path, modified: Math.round(stat.mtimeMs), size: stat.size });
          this.listed.set(path, file);
        }
      }
    };
    visit(this.root, "");
    return [...files.values()];
  }

  read(path: string): Uint8Array | null {
    const file = this.listed.get(path) ?? attempt(`read ${path}`, () => this.locate(path));
    const isFile = (): boolean => this.listed.has(path) || fs.statSync(file).isFile();
    return this.orSkip(path, () => ifPresent(() => (isFile() ? fs.readFileSync(file) : null))) ?? null;
  }

  write(path: string, expected: Uint8Array | undefined, bytes: Uint8Array | undefined): boolean {
    if (/(^|\/)\.[^/]*\//.test(path))
      throw new CatenaError("usage", `${path} is in a hidden folder or outside the vault.`);
    return this.writeEvenIfHidden(path, expected, bytes);
  }

  /** For a path that the program itself chose. The core's writes never come here directly. */
  writeEvenIfHidden(path: string, expected: Uint8Array | undefined, bytes: Uint8Array | undefined): boolean {
    return attempt(`${bytes ? "write" : "delete"} ${path}`, () => {
      const file = this.locate(path);
      const unchanged = (): boolean => {
        const current = ifPresent(() => fs.readFileSync(file));
        return current && expected ? current.equals(expected) : !current && !expected;
      };
      if (!unchanged()) return false;
      if (bytes) return replaceFile(file, bytes, unchanged);
      removeFile(file);
      this.removeIfEmpty(dirname(file));
      return true;
    });
  }

  /** Whether permissions keep a file from being read or replaced, or from being created in its folder. */
  isReadOnly(path: string): boolean {
    const isDenied = (file: string, mode: number): boolean => {
      try {
        fs.accessSync(file, mode);
        return false;
      } catch (thrown) {
        return ["EACCES", "EPERM"].includes(codeOf(thrown));
      }
    };
    const file = quietly(() => this.locate(path)) ?? join(this.root, path);
    let folder = dirname(file);
    while (folder.length > this.root.length && !fs.existsSync(folder)) folder = dirname(folder);
    return isDenied(file, fs.constants.R_OK | fs.constants.W_OK) || isDenied(folder, fs.constants.W_OK);
  }

  readState(name: string): Uint8Array | null {
    const file = this.statePath(name);
    return attempt(`read ${file}`, () => ifPresent(() => fs.readFileSync(file))) ?? null;
  }

  writeState(name: string, bytes: Uint8Array | undefined): void {
    const file = this.statePath(name);
    attempt(`write ${file}`, () => (bytes ? replaceFile(file, bytes) : removeFile(file)));
  }

  listState(name: string): string[] {
    const folder = name ? this.statePath(name.replace(/\/$/, "")) : this.stateFolder;
    const entries = attempt(`read ${folder}`, () => visibleEntries(folder));
    return entries.filter((entry) => entry.isFile()).map((entry) => entry.name);
  }

  /** The vault path of what a person typed: relative to the vault, or else as their shell completed it. */
  pathOf(typed: string): string {
    const inVault = pathWithin(this.root, resolve(this.root, typed));
    // Of two files whose names differ only in how accents are encoded, it is the one that was typed.
    const spelt = relative(this.root, resolve(this.root, typed)).replaceAll(sep, "/");
    if (inVault && spelt !== inVault && this.list().some(({ path }) => path === spelt)) return spelt;
    if (inVault === "" || (inVault && fs.existsSync(this.locate(inVault)))) return inVault;
    const path = pathWithin(this.root, quietly(() => fs.realpathSync(typed)) ?? resolve(this.root, typed)) ?? inVault;
    if (path !== undefined) return path;
    throw new CatenaError("usage", `${typed} is outside the vault ${this.root}. Copy it into the vault first.`);
  }

  private locate(path: string): string {
    let file = this.root;
    for (const name of segmentsOf(path)) {
      const folder = file;
      file = join(folder, name);
      let stat = ifPresent(() => fs.lstatSync(file));
      if (!stat && name !== name.normalize("NFD")) {
        const spelling = ifPresent(() => fs.readdirSync(folder))?.find((entry) => entry.normalize() === name);
        if (spelling) stat = fs.lstatSync((file = join(folder, spelling)));
      }
      if (stat?.isSymbolicLink()) {
        const link = relative(this.root, file);
        throw new CatenaError("io", `${link} is a symbolic link, which is not followed. Put the real thing there.`);
      }
    }
    return file;
  }

  private statePath(name: string): string {
    return join(this.stateFolder, ...segmentsOf(name));
  }

  /** One file that cannot be read must not end a run. A write to it still fails, so it is never replaced. */
  private orSkip<T>(path: string, look: () => T): T | undefined {
    try {
      return attempt(`read ${path}`, look);
    } catch (thrown) {
      this.warn((thrown as Error).message);
      return undefined;
    }
  }

  private removeIfEmpty(folder: string): void {
    if (folder === this.root) return;
    quietly(() => {
      fs.rmdirSync(folder);
      this.removeIfEmpty(dirname(folder));
    });
  }
}

function segmentsOf(path: string): string[] {
  const forbidden = process.platform === "win32" ? /^[. ]*$|[\\:\0]/ : /^\.{0,2}$|\0/;
  const segments = path.split("/");
  if (segments.some((name) => forbidden.test(name))) {
    throw new CatenaError("usage", `${path} is not a path inside the vault.`);
  }
  return segments;
}
