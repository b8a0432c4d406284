// What a source would change, with the quotes beside each change. Nothing is written until a person accepts it.
import type { PageProposal, Proposal, ProposedChange } from "../../pkg/catena";
import type { Job, Review } from "../jobs/job";
import { t } from "../strings";
import { evidenceList, wordDiff } from "../ui/changes";
import { askText } from "../ui/dialogs";
import { badge, button, checkbox, emptyState, hint } from "../ui/elements";
import { JobPanel } from "../ui/job-panel";
import { fileLink } from "../ui/links";
import { REVIEW } from "./open";
import { viewOf } from "./view";

/** The ids that are declined so far. They outlast the tab, which may be closed and opened again. */
const declinedIn = new WeakMap<Review, Set<string>>();

/** Picks the changes that are declined together with one of these. */
function isInGroupOf(changes: ProposedChange[]): (change: ProposedChange) => boolean {
  return (change) => !change.required && changes.some((own) => !own.required && own.group === change.group);
}

export class ReviewView extends viewOf(REVIEW) {
  private shown: Review | "progress" | "nothing" | undefined;
  private job: Job | undefined;
  private panel: JobPanel | undefined;
  /** Each brings one control up to date with what is declined. */
  private syncs: (() => void)[] = [];
  private pages: PageProposal[] = [];

  override async onOpen(): Promise<void> {
    this.register(this.catena.jobs.changed.on(() => this.update()));
    this.update();
  }

  private update(): void {
    const job = this.catena.jobs.current;
    this.job = job?.reviews[0] ? job : this.job;
    // The tab serves one job, and goes with it.
    if (this.job && this.job !== job) return this.leaf.detach();
    const next = job?.reviews[0] ?? (job?.progress ? "progress" : "nothing");
    if (next === this.shown) return this.panel?.update();
    this.shown = next;
    this.panel = undefined;
    this.contentEl.empty();
    if (next === "nothing") emptyState(this.contentEl, REVIEW.icon, t.review.empty);
    else if (next === "progress") this.panel = new JobPanel(this.catena, this.contentEl.createDiv("catena-column"));
    else this.drawReview(next);
  }

  private drawReview(review: Review): void {
    const { proposal } = review;
    const declined = declinedIn.get(review) ?? new Set<string>();
    declinedIn.set(review, declined);
    this.syncs = [];
    this.pages = proposal.pages;
    const body = this.contentEl.createDiv("catena-scroll").createDiv("catena-column mod-wide");
    const { done = 0, total = 0 } = this.job?.progress ?? {};
    const position = total > 1 ? ` · ${t.jobs.position(Math.min(done + 1, total), total)}` : "";
    body.createDiv({ text: t.review.proposed + position, cls: "catena-hint" });
    const heading = body.createEl("h1", { attr: { tabindex: -1 } });
    fileLink(this.app, heading, proposal.source, { text: proposal.title });
    this.drawIntroduction(body, proposal);
    this.offerPlainView(body);
    for (const page of proposal.pages) this.drawPage(body, page, declined);
    this.drawDecision(this.contentEl.createDiv("catena-footer"), review, declined);
    this.sync();
    if (this.app.workspace.getActiveViewOfType(ReviewView) === this) heading.focus({ preventScroll: true });
  }

  private drawIntroduction(parent: HTMLElement, { takeaways, warnings, pages }: Proposal): void {
    for (const [title, lines, cls] of [
      [t.review.takeaways, takeaways, "catena-takeaways"],
      [t.review.warnings, warnings, "catena-warning"],
    ] as const) {
      if (lines.length === 0) continue;
      const box = parent.createDiv(cls);
      box.createEl("h2", { text: title });
      const list = box.createEl("ul");
      for (const text of lines) list.createEl("li", { text, attr: { dir: "auto" } });
    }
    hint(parent, pages.length > 0 ? t.common.caveat : t.review.noChanges);
  }

  /** A page that was reorganised is hard to read with all its old words struck through. */
  private offerPlainView(body: HTMLElement): void {
    const spans = this.pages.flatMap((page) => page.changes).flatMap((change) => change.diff);
    if (!spans.some(({ kind }) => kind === "removed")) return;
    const box = checkbox(body, t.review.showRemoved);
    box.checked = true;
    box.addEventListener("change", () => body.toggleClass("hides-removed", !box.checked));
  }

  private drawPage(parent: HTMLElement, page: PageProposal, declined: Set<string>): void {
    const section = parent.createEl("section", { cls: "catena-page" });
    const head = section.createEl("h2", { cls: "catena-page-title" });
    this.checkbox(head, page.title, page.changes, declined);
    badge(head, t.review.kinds[page.kind], page.kind === "created" ? "good" : "plain");
    fileLink(this.app, head, page.path, { text: page.path });
    for (const change of page.changes) {
      const row = section.createDiv("catena-change");
      const text = row.createDiv();
      const label = text.createDiv("catena-change-label");
      this.checkbox(label, change.section ?? t.review.lead, [change], declined);
      if (change.required) badge(label, t.review.required, "warning");
      const others = this.pages.filter((other) => other !== page && other.changes.some(isInGroupOf([change])));
      if (others.length > 0) badge(label, t.review.together(others.map((other) => other.title).join(", ")));
      wordDiff(text, change.diff);
      if (change.evidence.length > 0) evidenceList(this.app, row, change.evidence);
      this.syncs.push(() => row.toggleClass("is-declined", declined.has(change.id)));
    }
  }

  private checkbox(parent: HTMLElement, text: string, changes: ProposedChange[], declined: Set<string>): void {
    const optional = changes.filter((change) => !change.required).map((change) => change.id);
    const label = parent.createEl("label");
    const box = label.createEl("input", { type: "checkbox" });
    label.appendText(text);
    box.disabled = optional.length === 0;
    box.addEventListener("change", () => {
      const together = this.pages.flatMap((page) => page.changes).filter(isInGroupOf(changes));
      for (const { id } of together) declined[box.checked ? "delete" : "add"](id);
      this.sync();
    });
    this.syncs.push(() => {
      const off = optional.filter((id) => declined.has(id)).length;
      box.checked = off === 0;
      box.indeterminate = off > 0 && off < optional.length;
      // Obsidian's style sheet draws the mixed state from this attribute.
      box.dataset.indeterminate = String(box.indeterminate);
    });
  }

  private drawDecision(parent: HTMLElement, review: Review, declined: Set<string>): void {
    const total = review.proposal.pages.flatMap((page) => page.changes).length;
    const actions = parent.createDiv("catena-column mod-wide").createDiv("catena-actions");
    const accept = button(actions, "", () => review.decide({ action: "accept", declined: [...declined] })).setCta();
    button(actions, t.review.retry, async () => {
      const { retryTitle: title, noteLabel: label, noteHelp: help } = t.review;
      const note = await askText(this.catena, { title, label, help, action: t.common.tryAgain, multiline: true });
      if (note) review.decide({ action: "retry", note });
    });
    button(actions, t.review.reject, () => review.decide({ action: "reject" }));
    this.syncs.push(() => {
      accept.setButtonText(
        declined.size === 0 ? t.review.acceptAll : t.review.acceptSome(total - declined.size, total),
      );
    });
  }

  private sync(): void {
    for (const sync of this.syncs) sync();
  }
}
