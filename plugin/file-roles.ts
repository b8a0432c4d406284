// What each file is to the wiki, as the core last said. A menu is built at once, and cannot wait for the worker.
import { Component, debounce, type App, type TAbstractFile } from "obsidian";
import type { FileRoles as Answer, FedPages } from "../pkg/catena";

import type { Jobs } from "./jobs/jobs";
import type { SettingsStore } from "./settings/store";
import { Signal } from "./signal";
import type { CoreClient } from "./worker/client";

const QUIET_MILLISECONDS = 1000;

/** Load it after the layout is ready: before that, Obsidian reports every file as created. */
export class FileRoles extends Component {
  readonly changed = new Signal();
  /** Unset until the core has answered once. */
  current: Answer | undefined;
  private pages = new Set<string>();
  private own = new Set<string>();
  private sourceFiles = new Set<string>();
  private fed = new Map<string, FedPages>();
  private outdated = true;

  constructor(private readonly parts: { app: App; core: CoreClient; jobs: Jobs; settings: SettingsStore }) {
    super();
  }

  isPage(path: string): boolean {
    return this.pages.has(path);
  }

  /** Whether a file or folder is outside the wiki, where sources are. */
  isOutside(path: string): boolean {
    return !this.pages.has(path) && !this.own.has(path);
  }

  /** Whether a file is in the wiki, a source of it, or waiting to be one. Until the core has said, any may be. */
  matters(path: string): boolean {
    return !this.current || !this.isOutside(path) || this.sourceFiles.has(path);
  }

  /** By the path of a source, or of its page. */
  fedBy(path: string | undefined): FedPages | undefined {
    return this.fed.get(path ?? "");
  }

  /** How many sources fed a page. */
  sourcesOf(page: string | undefined): number {
    return this.current?.sources.filter(({ pages }) => pages.includes(page ?? "")).length ?? 0;
  }

  override onload(): void {
    const { app, jobs, settings } = this.parts;
    const outdate = (): void => {
      this.outdated = true;
      void this.catchUp();
    };
    const soon = debounce(outdate, QUIET_MILLISECONDS, true);
    const notice = ({ path }: TAbstractFile): unknown => this.current?.watched.includes(path) && soon();
    this.register(() => soon.cancel());
    this.register(settings.changed.on(soon));
    this.register(jobs.finished.on(() => (soon.cancel(), outdate())));
    this.register(jobs.changed.on(() => void this.catchUp()));
    this.registerEvent(app.vault.on("create", () => soon()));
    this.registerEvent(app.vault.on("modify", notice));
    this.registerEvent(app.vault.on("delete", () => soon()));
    this.registerEvent(app.vault.on("rename", () => soon()));
    void this.catchUp();
  }

  /** While a job runs, the core's vault holds changes that may never land. Even those are better than no answer. */
  private async catchUp(): Promise<void> {
    if (!this.outdated || (this.parts.jobs.current && this.current)) return;
    this.outdated = false;
    // What fails here fails again in the next operation, which shows the reason.
    const answer = await this.parts.core.call("file_roles", {}).catch(() => undefined);
    if (!answer) return;
    this.current = answer;
    this.pages = new Set(answer.pages);
    this.own = new Set(answer.own);
    this.sourceFiles = new Set(answer.source_files);
    this.fed = new Map(answer.sources.flatMap((fed) => [fed.source, fed.page].map((path) => [path, fed] as const)));
    this.changed.emit();
  }
}
