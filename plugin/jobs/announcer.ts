// Keeps a person told of jobs wherever they are working: notices, and the review when one is due.
import { Component, type WorkspaceLeaf } from "obsidian";
import type { Catena } from "../catena";
import { t } from "../strings";
import { button, hint } from "../ui/elements";
import { JobPanel } from "../ui/job-panel";
import { fileLinks } from "../ui/links";
import { notify } from "../ui/notices";
import { headline, mainError, pagesFirst } from "../ui/summary";
import { drawError } from "../ui/failure";
import { HISTORY, HOME, NOTE, REVIEW, WELCOME, isShown, openView } from "../views/open";
import type { Job, Review } from "./job";
import type { Summary } from "./jobs";

const LINKS_IN_NOTICE = 6;
const SUMMARY_DURATION = 15_000;

export class Announcer extends Component {
  private progress: { job: Job; panel: JobPanel; hide: () => void } | undefined;
  private summaries: { failed: boolean; hide: () => void }[] = [];
  private readonly announced = new WeakSet<Job | Review>();

  constructor(private readonly catena: Catena) {
    super();
  }

  override onload(): void {
    const { app, jobs } = this.catena;
    this.register(jobs.changed.on(() => this.update()));
    this.register(jobs.finished.on((summary) => this.showSummary(summary)));
    this.registerEvent(app.workspace.on("layout-change", () => this.showProgress()));
    this.registerEvent(app.workspace.on("active-leaf-change", (leaf) => this.onActiveLeaf(leaf)));
  }

  private update(): void {
    const [job, ...waiting] = this.catena.jobs.queue;
    // Whoever starts something new has read the last notice. A job that only waited its turn tells nothing of that.
    if (job && this.isNews(job)) this.hideSummaries();
    for (const next of waiting) {
      if (this.isNews(next) && !isShown(this.catena.app, HOME)) notify(this.catena, t.jobs.queued(next.title));
    }
    const review = job?.reviews[0];
    if (review && this.isNews(review) && !this.isWritingElsewhere(review)) void openView(this.catena.app, REVIEW);
    this.showProgress();
  }

  /** Notices lie over the corner where the plugin's own views have their buttons. */
  private onActiveLeaf(leaf: WorkspaceLeaf | null): void {
    if ([HOME.type, HISTORY.type, NOTE.type].includes(leaf?.view.getViewType() ?? "")) this.hideSummaries();
    this.showProgress();
  }

  private hideSummaries(keepFailures = false): void {
    const kept = this.summaries.filter(({ failed }) => failed && keepFailures);
    for (const summary of this.summaries) if (!kept.includes(summary)) summary.hide();
    this.summaries = kept;
  }

  private isNews(subject: Job | Review): boolean {
    return !this.announced.has(subject) && Boolean(this.announced.add(subject));
  }

  /** A review must not take the keyboard from someone who has moved on to another note. */
  private isWritingElsewhere({ proposal }: Review): boolean {
    const active = this.catena.app.workspace.activeEditor;
    return Boolean(active?.editor?.hasFocus()) && active?.file?.path !== proposal.source;
  }

  private showProgress(): void {
    const { app, jobs } = this.catena;
    const job = jobs.current;
    const wanted =
      (job?.progress || job?.reviews.length) && ![HOME, REVIEW, WELCOME].some((view) => isShown(app, view));
    if (this.progress && (!wanted || this.progress.job !== job)) {
      this.progress.hide();
      this.progress = undefined;
    }
    if (!job || !wanted) return;
    if (this.progress) return this.progress.panel.update();
    this.hideSummaries(true);
    const holder = createDiv();
    const panel = new JobPanel(this.catena, holder);
    this.progress = { job, panel, hide: notify(this.catena, (el) => el.append(holder), 0) };
  }

  private showSummary(summary: Summary): void {
    const { catena } = this;
    this.hideSummaries(true);
    if (isShown(catena.app, HOME)) return;
    const { files = [], sources = [], warnings = [] } = summary;
    const error = mainError(summary);
    const remarks = [...warnings, ...sources.flatMap((source) => source.warnings)];
    // Where nothing was written, a lone remark is the reason, such as which source this one repeats.
    const reason = files.length === 0 && remarks.length === 1 ? remarks[0] : undefined;
    const draw = (el: HTMLElement): void => {
      el.createDiv({ text: summary.title, cls: "catena-strong" });
      if (error) drawError(catena, el, error, summary.isAboutTheWeb);
      hint(
        el,
        `${headline(summary)} ${reason ?? (remarks.length > 0 ? t.summary.remarks(remarks.length) : "")}`.trim(),
      );
      // The index and the log change every time, and are no news.
      const { index, watched = [] } = catena.fileRoles.current ?? {};
      const present = pagesFirst(files).filter(
        ({ kind, path }) => kind !== "deleted" && ![index, ...watched].includes(path),
      );
      fileLinks(
        catena.app,
        el,
        present.slice(0, LINKS_IN_NOTICE).map(({ path }) => path),
      );
      if (files.length === 0 && (remarks.length === 0 || reason) && sources.length < 2) return;
      button(el.createDiv("catena-actions"), t.summary.details, () => openView(catena.app, HOME));
    };
    const failed = error !== undefined && error.code !== "cancelled";
    this.summaries.push({ failed, hide: notify(catena, draw, failed ? 0 : SUMMARY_DURATION) });
  }
}
