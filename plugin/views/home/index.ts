// Where the wiki stands, and what waits for a person.
import { debounce } from "obsidian";
import type { Status } from "../../../pkg/catena";
import { HOME } from "../open";
import { loader, viewOf } from "../view";
import { corrections } from "./corrections";
import { disputes } from "./disputes";
import { overview } from "./overview";
import { lastOperation, queue } from "./queue";
import type { Section } from "./section";
import { sources } from "./sources";
import { stalePages } from "./stale-pages";

const SECTIONS: Section[] = [overview, queue, lastOperation, disputes, corrections, stalePages, sources];

const QUIET_MILLISECONDS = 700;

export class HomeView extends viewOf(HOME) {
  private refresh: (() => void) | undefined;
  private outdated = true;

  override async onOpen(): Promise<void> {
    const { catena, app } = this;
    const column = this.contentEl.createDiv("catena-column");
    const state = column.createDiv();
    const sections = SECTIONS.map((section) => section(column.createEl("section"), catena));
    const draw = (status: Status): void => sections.forEach((section) => section.onStatus?.(status));
    const drawJobs = (): void => sections.forEach((section) => section.onJobs?.());
    const outdate = (): void => {
      this.outdated = true;
      this.catchUp();
    };
    const soon = debounce(outdate, QUIET_MILLISECONDS);
    this.register(() => soon.cancel());
    this.register(catena.jobs.changed.on(drawJobs));
    this.register(catena.jobs.finished.on(outdate));
    this.register(catena.settings.changed.on(soon));
    this.registerEvent(app.workspace.on("active-leaf-change", () => this.catchUp()));
    drawJobs();

    const refresh = loader(catena, state, () => catena.core.call("status", {}), draw);
    let closed = false;
    this.register(() => (closed = true));
    // Until the layout is ready the vault is still being listed, and every source would look missing.
    app.workspace.onLayoutReady(() => {
      if (closed) return;
      this.registerEvent(app.vault.on("create", soon));
      this.registerEvent(app.vault.on("modify", soon));
      this.registerEvent(app.vault.on("delete", soon));
      this.registerEvent(app.vault.on("rename", soon));
      this.refresh = refresh;
      this.outdated = false;
      refresh();
    });
  }

  override onResize(): void {
    this.catchUp();
  }

  /** A hidden view reads nothing. */
  private catchUp(): void {
    if (!this.outdated || !this.refresh || !this.containerEl.isShown()) return;
    this.outdated = false;
    this.refresh();
  }
}
