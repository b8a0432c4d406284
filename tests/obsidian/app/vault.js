// A vault over a real folder, as strict as the app's: no overwriting by `create`, no missing parents, exact paths.
import { Events } from "./events.js";
import { fromBase64, machine, toBase64 } from "./system.js";

const decode = (buffer) => new TextDecoder("utf-8", { ignoreBOM: true }).decode(buffer);
const encode = (text) => new TextEncoder().encode(text).buffer;
const withoutBom = (text) => text.replace(/^\uFEFF/, "");
const parentOf = (path) => path.slice(0, Math.max(0, path.lastIndexOf("/")));
const isHidden = (path) => path.split("/").some((part) => part.startsWith("."));

export function normalizePath(path) {
  return (
    path
      .replace(/[\\/]+/g, "/")
      .replace(/^\/|\/$/g, "")
      .replace(/[\u00A0\u202F]/g, " ")
      .normalize("NFC") || "/"
  );
}

export class TAbstractFile {
  constructor(vault, path) {
    this.vault = vault;
    this.path = path;
  }
  get name() {
    return this.path.split("/").pop();
  }
  get parent() {
    return this.vault.getFolderByPath(parentOf(this.path) || "/");
  }
}

export class TFolder extends TAbstractFile {}

export class TFile extends TAbstractFile {
  get basename() {
    return this.name.replace(/\.[^.]*$/, "");
  }
  get extension() {
    return this.name.includes(".") ? this.name.split(".").pop() : "";
  }
}

/** Changes run one after another, and the vault knows of each before it resolves. */
export class FileSystemAdapter {
  #vault;
  #queue = Promise.resolve();

  constructor(vault) {
    this.#vault = vault;
  }

  /** Also what the file watcher calls, with no change of its own. */
  change(paths, work) {
    const done = this.#queue.then(async () => {
      const result = await work?.();
      await Promise.all(paths.map(async (path) => this.#vault.reconcile(path, await machine("stat", path))));
      return result;
    });
    this.#queue = done.catch(() => {});
    return done;
  }

  async #look(name, path) {
    await this.#queue;
    return machine(name, path);
  }

  getBasePath() {
    return "/vault";
  }
  stat(path) {
    return this.#look("stat", path);
  }
  list(path) {
    return this.#look("list", path);
  }
  async exists(path) {
    return (await this.stat(path)) !== null;
  }
  async readBinary(path) {
    return fromBase64(await this.#look("read", path));
  }
  async read(path) {
    return decode(await this.readBinary(path));
  }
  writeBinary(path, buffer) {
    if (!(buffer instanceof ArrayBuffer)) throw new TypeError("writeBinary takes an ArrayBuffer.");
    return this.change([path], () => machine("write", path, toBase64(buffer)));
  }
  write(path, text) {
    return this.writeBinary(path, encode(text));
  }
  mkdir(path) {
    return this.change([path], () => machine("mkdir", path));
  }
  remove(path) {
    return this.change([path], () => machine("remove", path));
  }
  trashLocal(path) {
    return this.change([path], () => machine("trash", path));
  }

  rename(from, to) {
    return this.change([from, to], async () => {
      if (await machine("stat", to)) throw new Error("Destination file already exists!");
      await machine("rename", from, to);
      this.#vault.moved(from, to);
    });
  }

  process(path, callback) {
    return this.change([path], async () => {
      const text = callback(decode(fromBase64(await machine("read", path))));
      if (typeof text !== "string") throw new TypeError("The callback of process must be synchronous.");
      await machine("write", path, toBase64(encode(text)));
      return text;
    });
  }
}

export class Vault extends Events {
  configDir = ".obsidian";
  adapter = new FileSystemAdapter(this);
  #files = new Map([["/", new TFolder(this, "/")]]);

  /** Reports every file as created, as the app does after it has loaded the plugins. */
  async load() {
    for (const [path, stat] of await machine("scan")) this.reconcile(path, stat);
  }

  reconcile(path, stat) {
    if (isHidden(path)) return;
    const known = this.#files.get(path);
    if (!stat) {
      for (const [inner, file] of known ? [...this.#files] : []) {
        if (inner !== path && !inner.startsWith(`${path}/`)) continue;
        this.#files.delete(inner);
        this.trigger("delete", file);
      }
    } else if (!known) {
      const file = stat.type === "file" ? Object.assign(new TFile(this, path), { stat }) : new TFolder(this, path);
      this.#files.set(path, file);
      this.trigger("create", file);
    } else if (known instanceof TFile && (known.stat.mtime !== stat.mtime || known.stat.size !== stat.size)) {
      known.stat = stat;
      this.trigger("modify", known);
    }
  }

  moved(from, to) {
    for (const [path, file] of [...this.#files]) {
      if (path !== from && !path.startsWith(`${from}/`)) continue;
      this.#files.delete(path);
      this.#files.set((file.path = to + path.slice(from.length)), file);
      this.trigger("rename", file, path);
    }
  }

  getName() {
    return "Test vault";
  }
  getAbstractFileByPath(path) {
    return this.#files.get(path) ?? null;
  }
  getFileByPath(path) {
    return this.#files.get(path) instanceof TFile ? this.#files.get(path) : null;
  }
  getFolderByPath(path) {
    return this.#files.get(path) instanceof TFolder ? this.#files.get(path) : null;
  }
  getAllFolders() {
    return [...this.#files.values()].filter((file) => file instanceof TFolder && file.path !== "/");
  }
  getFiles() {
    return [...this.#files.values()].filter((file) => file instanceof TFile);
  }
  getMarkdownFiles() {
    return this.getFiles().filter((file) => file.extension === "md");
  }

  async read(file) {
    return withoutBom(await this.adapter.read(file.path));
  }
  cachedRead(file) {
    return this.read(file);
  }
  readBinary(file) {
    return this.adapter.readBinary(file.path);
  }
  modify(file, text) {
    return this.adapter.write(file.path, text);
  }
  process(file, callback) {
    return this.adapter.process(file.path, (text) => callback(withoutBom(text)));
  }
  create(path, text) {
    return this.createBinary(path, encode(text));
  }
  rename(file, path) {
    return this.adapter.rename(file.path, path);
  }

  async createBinary(path, buffer) {
    await this.#assertFree(path, "File");
    await this.adapter.writeBinary(path, buffer);
    return this.getFileByPath(path);
  }

  async createFolder(path) {
    await this.#assertFree(path, "Folder");
    await this.adapter.mkdir(path);
    return this.getFolderByPath(path);
  }

  /** The rules of the strictest system: Windows' names, on a disk that ignores case. */
  async #assertFree(path, kind) {
    if (isHidden(path)) throw new Error(`Only the adapter reaches ${path}.`);
    if (/[\\:*?"<>|]|[. ](\/|$)/.test(path))
      throw new Error('File name cannot contain any of the following characters: \\ / : * ? " < > |');
    const { files, folders } = await this.adapter.list(parentOf(path));
    if ([...files, ...folders].some((other) => other.toLowerCase() === path.toLowerCase())) {
      throw new Error(`${kind} already exists.`);
    }
  }
}
