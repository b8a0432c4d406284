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
  /** The sources' folder, which in an adopted wiki is not that of the settings. */
  private folder: string | undefined;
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

  /** Takes in what arrived before the core had said where the sources are, as while the app was closed. */
  private follow(): void {
    const { app, fileRoles } = this.catena;
    if (this.folder === fileRoles.current?.raw) return;
    this.folder = fileRoles.current?.raw;
    if (!isAutomatic(app)) return;
    const lookedAt = Number(app.loadLocalStorage(LOOKED_AT));
    for (const file of app.vault.getFiles())
      if (Math.max(file.stat.ctime, file.stat.mtime) > lookedAt) this.notice(file);
  }

  private notice({ path }: TAbstractFile): void {
    if (!this.folder || !path.startsWith(`${this.folder}/`) || !isAutomatic(this.catena.app)) return;
    this.arrived.add(path);
    this.soon();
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
