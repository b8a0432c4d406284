// Fixing findings, and deep lint on request and on a schedule.
import { Component, type App } from "obsidian";
import type { LintRequest } from "../../pkg/catena";
import type { Catena } from "../catena";
import { t } from "../strings";
import { previewed } from "./preview";

const DAYS = "catena-wiki-deep-lint-days";
const LAST_RUN = "catena-wiki-deep-lint-at";
const DAY = 24 * 60 * 60 * 1000;
/** The clock is read this often, because a timer for a month would overflow and one for a day would not survive sleep. */
const LOOK_EVERY = 15 * 60 * 1000;

export function fix(catena: Catena, title: string, request: LintRequest): Promise<unknown> {
  return previewed(catena, title, (job, dryRun) => job.call("lint", { ...request, remembered: true, dry_run: dryRun }));
}

export function deepLint(catena: Catena, scheduled = false): Promise<unknown> {
  return catena.jobs.run(t.health.deepButton, async (job) => {
    await catena.configure();
    const { findings, usage, warnings, error } = await job.call("lint", { deep: true, scheduled });
    if (scheduled && usage.calls === 0 && !error) return undefined;
    return { title: error ? t.health.deepButton : t.health.deepDone(findings.length), usage, warnings, error };
  });
}

/** Days between two deep lints on this device; 0 for none. */
export function scheduledDays(app: App): number {
  return Number(app.loadLocalStorage(DAYS)) || 0;
}

export function setScheduledDays(app: App, days: number): void {
  app.saveLocalStorage(DAYS, days || null);
}

export class LintSchedule extends Component {
  constructor(private readonly catena: Catena) {
    super();
  }

  override onload(): void {
    this.registerInterval(window.setInterval(() => this.look(), LOOK_EVERY));
    this.look();
  }

  private look(): void {
    const { app, jobs } = this.catena;
    const days = scheduledDays(app);
    const since = Math.abs(Date.now() - Number(app.loadLocalStorage(LAST_RUN)));
    if (days === 0 || since < days * DAY || jobs.current) return;
    // Noted first, so that a run that fails is not paid for again a quarter of an hour later.
    app.saveLocalStorage(LAST_RUN, Date.now());
    void deepLint(this.catena, true);
  }
}
