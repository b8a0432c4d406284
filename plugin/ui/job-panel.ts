// A running job with its controls. It changes in place, so a button is never replaced under the pointer.
import { ProgressBarComponent, type ButtonComponent } from "obsidian";
import type { Catena } from "../catena";
import type { Job } from "../jobs/job";
import { isEnglish, t } from "../strings";
import { REVIEW, openView } from "../views/open";
import { button, setText } from "./elements";
import { nameOf } from "./links";

export class JobPanel {
  private readonly el: HTMLElement;
  private readonly title: HTMLElement;
  private readonly position: HTMLElement;
  private readonly message: HTMLElement;
  private readonly meter: HTMLElement;
  private readonly bar: ProgressBarComponent;
  private readonly review: ButtonComponent;
  private readonly pause: ButtonComponent;
  private readonly cancel: ButtonComponent;

  constructor(
    private readonly catena: Catena,
    parent: HTMLElement,
  ) {
    const { jobs } = catena;
    this.el = parent.createDiv("catena-job");
    const head = this.el.createDiv("catena-row");
    this.title = head.createSpan("catena-strong");
    this.position = head.createSpan("catena-count");
    this.meter = this.el.createDiv({ cls: "catena-meter", attr: { role: "progressbar" } });
    this.bar = new ProgressBarComponent(this.meter);
    this.message = this.el.createEl("p", { cls: "catena-hint", attr: { role: "status" } });
    const actions = this.el.createDiv("catena-actions");
    // A click anywhere else in a notice closes it.
    actions.addEventListener("click", (event) => event.stopPropagation());
    this.review = button(actions, t.jobs.review, () => openView(catena.app, REVIEW)).setCta();
    this.pause = button(actions, t.jobs.pause, () => jobs.current?.setPaused(!jobs.current.paused));
    this.cancel = button(actions, t.common.cancel, () => jobs.current?.cancel());
    this.update();
  }

  update(): void {
    const job = this.catena.jobs.current;
    this.el.toggle(job !== undefined);
    if (!job) return;
    const { done = 0, total = 0 } = job.progress ?? {};
    const reviewing = job.reviews.length > 0;
    const counted = total > 1;
    setText(this.title, job.title);
    setText(this.position, counted ? t.jobs.position(done, total) : "");
    setText(this.message, describe(job));
    setText(this.pause.buttonEl, job.paused ? t.jobs.goOn : t.jobs.pause);
    // Sources are finished a window at a time, and an empty bar would look stuck until the first is.
    const percent = counted && done > 0 ? Math.round((100 * done) / total) : null;
    this.bar.setValue(percent ?? 100);
    this.meter.setAttrs({ "aria-valuenow": percent, "aria-label": job.title });
    this.meter.toggleClass("is-unmeasured", percent === null);
    this.meter.toggleClass("is-idle", job.paused || reviewing);
    this.review.buttonEl.toggle(reviewing);
    this.pause.buttonEl.toggle(!reviewing);
    this.pause.setDisabled(job.cancelled);
    this.cancel.setDisabled(job.cancelled);
  }
}

export function describe(job: Job): string {
  if (job.cancelled) return t.jobs.cancelling;
  if (job.reviews.length > 0) return t.jobs.awaitsReview;
  if (job.paused) return t.jobs.paused;
  if (!job.progress) return t.jobs.starting;
  if (job.delay) return isEnglish ? job.delay : t.jobs.retrying;
  const { path, total, message } = job.progress;
  const named = path && total > 1 && !message.includes(nameOf(path));
  return named ? `${nameOf(path)}: ${message}` : message;
}
