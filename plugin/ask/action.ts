// A change that a message asked for. Nothing happens until the person presses its button.
import type { ProposedAction } from "../../pkg/catena";
import type { Catena } from "../catena";
import type { Job } from "../jobs/job";
import { previewed } from "../jobs/preview";
import { undo } from "../jobs/undo";
import { t } from "../strings";
import { button, hint } from "../ui/elements";
import { fileLink } from "../ui/links";
import { ASK } from "../views/open";
import type { Work } from "./work";

export function drawAction(catena: Catena, parent: HTMLElement, action: ProposedAction, work: Work): void {
  const card = parent.createDiv({ cls: "catena-proposal", attr: { role: "status" } });
  card.createEl("p", { text: action.summary, attr: { dir: "auto" } });
  const buttons = card.createDiv("catena-actions");
  const { operation } = action;
  const { memory } = t.ask;
  const label = operation === "remember" ? memory.action : operation === "forget" ? memory.forgetAction : t.ask.preview;

  const confirm = async (): Promise<void> => {
    buttons.inert = true;
    const report = await perform(catena, action, work).finally(() => (buttons.inert = false));
    if (!report) return;
    const [latest] = operation === "forget" || !report.changed?.length ? [] : await catena.core.call("history", {});
    buttons.remove();
    const done = hint(card, `${operation === "forget" ? memory.forgotten : t.ask.done} `);
    if (report.page) fileLink(catena.app, done, report.page);
    if (latest) button(card.createDiv("catena-actions"), t.history.undo, () => undo(catena, latest.id));
  };
  const accept = button(buttons, label, confirm).setCta();
  if (operation === "forget") accept.setDestructive();
  button(buttons, t.ask.decline, () => buttons.replaceWith(hint(card, t.ask.declined)));
}

/** Resolves to the report if the change was made. A change to pages is shown first. */
async function perform(
  catena: Catena,
  action: ProposedAction,
  work: Work,
): Promise<{ page?: string; changed?: string[] } | undefined> {
  const { operation, request, summary } = action;
  const run = (job: Job, dry_run: boolean): ReturnType<typeof job.call<typeof operation>> =>
    work.join(job, () => job.call(operation, { ...request, origin: ASK.title, dry_run }));
  if (operation !== "remember" && operation !== "forget") {
    const report = await previewed(catena, summary, run);
    return report && { page: "page" in report ? report.page : undefined, changed: report.changed };
  }
  // The job's title stays on show, so it must not hold the words of an entry that is forgotten.
  const { action: remember, forgetAction: forget } = t.ask.memory;
  const outcome = await catena.jobs.run(operation === "forget" ? forget : remember, (job) => run(job, false));
  return outcome && !outcome.error ? { changed: outcome.changed } : undefined;
}
