// Compiles what lands in the sources folder, where this device is set to. Editing a compiled source starts nothing.
import { Component, debounce, type App, type TAbstractFile } from "obsidian";
import type { Catena } from "../catena";
import { t } from "../strings";
import { runBatch } from "./compile";

/** When this device last looked at the folder. It is unset while automatic compiling is off. */
const LOOKED_AT = "catena-wiki-auto-compile";
/** A clipper or a sync writes files one by one. The batch starts once they have been quiet this long. */
const QUIET_MILLISECONDS = 5000;

export function isAutomatic(app: App): boolean {
  return app.loadLocalStorage(LOOKED_AT) !== null;
}

export function setAutomatic(app: App, on: boolean): void {
  app.saveLocalStorage(LOOKED_AT, on ? Date.now() : null);
}

/** Load it after the layout is ready: before that, Obsidian reports every file as created. */
export class AutoCompile extends Component {
  private hasCaughtUp = false;
  /** Files that are new at their path. The core says which of them are sources. */
  private readonly created = new Set<string>();
  private readonly arrived = new Set<string>();
  private readonly soon = debounce(() => void this.compile(), QUIET_MILLISECONDS, true);

  constructor(private readonly catena: Catena) {
    super();
  }

  override onload(): void {
    const { app } = this.catena;
    this.registerEvent(app.vault.on("create", (file) => this.notice(file)));
    this.registerEvent(app.vault.on("rename", (file) => this.notice(file)));
    this.registerEvent(app.vault.on("modify", (file) => this.arrived.has(file.path) && this.soon()));
    this.register(() => this.soon.cancel());
    this.register(this.catena.fileRoles.changed.on(() => this.follow()));
  }

  /** The first time, it also takes in what arrived while the app was closed. */
  private follow(): void {
    const { app, fileRoles } = this.catena;
    const since = this.hasCaughtUp ? Infinity : Number(app.loadLocalStorage(LOOKED_AT));
    this.hasCaughtUp = true;
    if (!isAutomatic(app)) return;
    for (const path of fileRoles.current?.source_files ?? []) {
      const { ctime = 0, mtime = 0 } = app.vault.getFileByPath(path)?.stat ?? {};
      if (!this.created.delete(path) && Math.max(ctime, mtime) <= since) continue;
      this.arrived.add(path);
      this.soon();
    }
  }

  private notice({ path }: TAbstractFile): void {
    if (isAutomatic(this.catena.app)) this.created.add(path);
  }

  private async compile(): Promise<void> {
    const { catena, arrived } = this;
    if (!isAutomatic(catena.app) || !catena.settings.current.model) return;
    await catena.jobs.run(t.jobs.compileArrivals, async (job) => {
      setAutomatic(catena.app, isAutomatic(catena.app));
      const { sources } = await job.call("status", {});
      // A note that is still empty stays on the list, and is looked at again when it has text.
      const ready = sources.filter(({ path, status }) => status !== "unreadable" && arrived.delete(path));
      const paths = ready.filter(({ status }) => status === "new" || status === "renamed").map(({ path }) => path);
      return paths.length > 0 ? runBatch(catena, job, { paths }) : undefined;
    });
  }
}
