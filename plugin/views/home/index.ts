// Where the wiki stands, and what waits for a person.
import type { Status } from "../../../pkg/catena";
import { following } from "../../follow/section";
import { HOME } from "../open";
import { keepFresh, loader, viewOf } from "../view";
import { corrections } from "./corrections";
import { disputes } from "./disputes";
import { health } from "./health";
import { conflictedCopies, doubledPages, missingPages } from "./lost-work";
import { offers } from "./offers";
import { overview } from "./overview";
import { lastOperation, queue } from "./queue";
import { reviews } from "./reviews";
import type { Section } from "./section";
import { sources } from "./sources";
import { spend } from "./spend";
import { stalePages } from "./stale-pages";

// What waits for a person comes before what only informs.
const SECTIONS: Section[] = [
  overview,
  queue,
  reviews,
  lastOperation,
  disputes,
  corrections,
  offers,
  stalePages,
  conflictedCopies,
  doubledPages,
  missingPages,
  health,
  spend,
  following,
  sources,
];

const QUIET_MILLISECONDS = 700;

export class HomeView extends viewOf(HOME) {
  override async onOpen(): Promise<void> {
    const { catena } = this;
    const column = this.contentEl.createDiv("catena-column");
    const state = column.createDiv();
    const sections = SECTIONS.map((section) => section(column.createEl("section"), catena, this));
    const draw = (status: Status): void => sections.forEach((section) => section.onStatus?.(status));
    const drawJobs = (): void => sections.forEach((section) => section.onJobs?.());
    this.register(catena.jobs.changed.on(drawJobs));
    drawJobs();
    const load = (): Promise<Status> => catena.core.call("status", {});
    const refresh = loader(catena, state, load, draw, (status) => status.provisional);
    // The status reads every source, which is too much for each pause in the typing of a diary.
    const matters = (path: string): boolean => catena.fileRoles.matters(path);
    keepFresh(this, refresh, { quiet: QUIET_MILLISECONDS, waitsForJobs: false, matters });
  }
}
