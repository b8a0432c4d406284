// Keeps the core's index in step with the vault, note by note, then the words of PDFs and the like, and its embeddings a
// little later.
import { Component, TFile, debounce, type TAbstractFile } from "obsidian";
import type { Catena } from "../catena";
import type { CallOptions } from "../worker/client";

/** Sync and templates change files in bursts. */
const GATHER_MILLISECONDS = 300;
/** Embedding costs money, so it waits until a note has stopped changing. */
const QUIET_MILLISECONDS = 30_000;

/** Load it after the layout is ready: before that, Obsidian reports every file as created. */
export class Indexer extends Component {
  /** Resolves once the vault has been read, well or not. */
  indexed: Promise<unknown> = Promise.resolve();
  private documents: Promise<unknown> = Promise.resolve();
  private readonly touched = new Set<string>();
  private folderChanged = false;
  private readonly updateSoon = debounce(() => void this.update(), GATHER_MILLISECONDS);
  private readonly embedSoon = debounce(() => this.embed(), QUIET_MILLISECONDS, true);
  private closed = false;

  constructor(private readonly catena: Catena) {
    super();
  }

  override onload(): void {
    const { vault } = this.catena.app;
    this.registerEvent(vault.on("create", (file) => file instanceof TFile && this.notice(file)));
    this.registerEvent(vault.on("modify", (file) => this.notice(file)));
    this.registerEvent(vault.on("delete", (file) => this.notice(file)));
    this.registerEvent(vault.on("rename", (file, oldPath) => this.notice(file, oldPath)));
    // A choice made while the vault is being read may be only half typed.
    const { embedding } = this.catena.settings.current;
    const catchUp = (): unknown => embedding === this.catena.settings.current.embedding && this.embed();
    this.indexed = indexVault(this.catena).then(catchUp, ignore);
    void this.indexed.then(() => this.indexDocuments());
  }

  override onunload(): void {
    this.closed = true;
    this.updateSoon.cancel();
    this.embedSoon.cancel();
  }

  private notice(file: TAbstractFile, oldPath = file.path): void {
    if (file instanceof TFile) this.touched.add(file.path).add(oldPath);
    else this.folderChanged = true;
    this.updateSoon();
  }

  private async update(): Promise<void> {
    const { app, core, settings } = this.catena;
    const { folderChanged } = this;
    const paths = [...this.touched];
    this.touched.clear();
    this.folderChanged = false;
    const files = paths.flatMap((path) => app.vault.getFileByPath(path) ?? []);
    const changed = files.map(({ path, stat }) => ({ path, modified: stat.mtime, size: stat.size }));
    const removed = paths.filter((path) => !app.vault.getFileByPath(path));
    await (folderChanged ? indexVault(this.catena) : core.call("update_index", { changed, removed })).catch(ignore);
    if (folderChanged || files.some(({ extension }) => extension !== "md")) this.indexDocuments();
    if (settings.current.embedding && !this.closed) this.embedSoon();
  }

  /** One pass at a time, so that no file is read twice. */
  private indexDocuments(): void {
    this.documents = this.documents.then(() => this.catena.core.call("index_documents", {})).catch(ignore);
  }

  private embed(): void {
    if (this.catena.settings.current.embedding) this.catena.core.call("embed", {}).catch(ignore);
  }
}

/** Compares every file with the index, which also takes in what is typed but not yet saved. */
export function indexVault({ core }: Catena, options?: CallOptions): Promise<unknown> {
  return core.call("index_notes", { watch: true, keep_cache: true }, options);
}

/** Whatever fails in the background fails again in the next search, which shows the reason. */
function ignore(): void {}
