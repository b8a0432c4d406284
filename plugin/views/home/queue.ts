// What runs, what waits, what a stopped batch left, and what the last operation did.
import { resumeBatch } from "../../jobs/compile";
import type { Job } from "../../jobs/job";
import type { Summary } from "../../jobs/jobs";
import { t } from "../../strings";
import { button, disclosure, pagedList, tool } from "../../ui/elements";
import { redraw } from "../../ui/redraw";
import { JobPanel } from "../../ui/job-panel";
import { fileLink } from "../../ui/links";
import { drawSummary, mainError } from "../../ui/summary";
import { heading, type Section } from "./section";

export const queue: Section = (el, catena) => {
  const { jobs } = catena;
  heading(el, t.home.queue);
  const panel = new JobPanel(catena, el);
  const [waitingEl, leftEl] = [el.createDiv(), el.createDiv()];
  let waiting: Job[] = [];
  let left: string[] = [];

  const drawWaiting = (): void =>
    void pagedList(waitingEl, waiting, (row, job) => {
      row.addClass("catena-row");
      row.createSpan({ text: t.jobs.queued(job.title) });
      button(row, t.home.remove, () => jobs.remove(job)).setClass("mod-small");
    });

  const drawLeft = (): void => {
    leftEl.createEl("p", { text: t.jobs.interrupted(left.length) });
    pagedList(disclosure(leftEl, t.home.sources), left, (row, path) => fileLink(catena.app, row, path)).addClass(
      "mod-compact",
    );
    const actions = leftEl.createDiv("catena-actions");
    button(actions, t.jobs.goOn, () => resumeBatch(catena)).setCta();
    button(actions, t.home.discard, () =>
      jobs.run(t.jobs.discard, (job) => job.call("clear_queue", {}).then(() => ({}))),
    );
  };

  const show = (): void => {
    // While a batch runs, what is left of it is no news.
    leftEl.toggle(!jobs.current && left.length > 0);
    el.toggleClass("is-running", jobs.current !== undefined);
    el.toggle(jobs.current !== undefined || left.length > 0);
  };

  return {
    onJobs() {
      panel.update();
      const next = jobs.queue.slice(1);
      const same = next.length === waiting.length && next.every((job, index) => job === waiting[index]);
      waiting = next;
      if (!same) redraw(waitingEl, drawWaiting);
      show();
    },
    onStatus({ queued }) {
      const same = queued.join("\n") === left.join("\n");
      left = queued;
      if (!same) redraw(leftEl, drawLeft);
      show();
    },
  };
};

export const lastOperation: Section = (el, catena) => {
  let drawn: Summary[] = [];
  el.setAttr("aria-live", "polite");
  return {
    onJobs() {
      const { recent } = catena.jobs;
      if (recent === drawn) return;
      drawn = recent;
      el.empty();
      if (!recent[0]) return;
      const head = el.createDiv("catena-row");
      heading(head, t.home.last(recent.length));
      tool(head, "x", "", () => catena.jobs.dismissRecent()).setAttr("aria-label", t.summary.dismiss);
      pagedList(el, recent, (row, summary) => drawSummary(catena, row, summary));
      // The job may have been started far down the list of sources, and its failure must not be missed.
      if (mainError(recent[0])) head.scrollIntoView({ block: "center" });
    },
  };
};
