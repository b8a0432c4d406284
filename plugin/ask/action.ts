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

/** Runs work under the view's Stop button, unless other work is running. */
export type Stoppable = (work: (signal: AbortSignal) => Promise<void>) => Promise<void>;

export function drawAction(catena: Catena, parent: HTMLElement, action: ProposedAction, stoppable: Stoppable): void {
  const card = parent.createDiv({ cls: "catena-proposal", attr: { role: "status" } });
  card.createEl("p", { text: action.summary, attr: { dir: "auto" } });
  const buttons = card.createDiv("catena-actions");
  const { operation } = action;
  const { memory } = t.ask;
  const label = operation === "remember" ? memory.action : operation === "forget" ? memory.forgetAction : t.ask.preview;

  const confirm = async (signal: AbortSignal): Promise<void> => {
    const report = await perform(catena, action, signal);
    if (!report) return;
    const [latest] = operation === "forget" ? [] : await catena.core.call("history", {});
    buttons.empty();
    const done = hint(card, `${operation === "forget" ? memory.forgotten : t.ask.done} `);
    if (report.page) fileLink(catena.app, done, report.page);
    if (latest) button(card.createDiv("catena-actions"), t.history.undo, () => undo(catena, latest.id));
  };
  const accept = button(buttons, label, () => stoppable(confirm)).setCta();
  if (operation === "forget") accept.setDestructive();
  button(buttons, t.ask.decline, () => buttons.replaceWith(hint(card, t.ask.declined)));
}

/** Resolves to the report if the change was made. A change to pages is shown first. */
async function perform(
  catena: Catena,
  action: ProposedAction,
  signal: AbortSignal,
): Promise<{ page?: string } | undefined> {
  const { operation, request, summary } = action;
  const run = (job: Job, dry_run: boolean): ReturnType<typeof job.call<typeof operation>> => {
    if (signal.aborted) job.cancel();
    signal.addEventListener("abort", () => job.cancel());
    return job.call(operation, { ...request, origin: ASK.title, dry_run } as never);
  };
  if (operation !== "remember" && operation !== "forget") {
    const report = await previewed(catena, summary, run);
    return report && { page: "page" in report ? report.page : undefined };
  }
  // The job's title stays on show, so it must not hold the words of an entry that is forgotten.
  const { action: remember, forgetAction: forget } = t.ask.memory;
  const outcome = await catena.jobs.run(operation === "forget" ? forget : remember, (job) => run(job, false));
  return outcome && !outcome.error ? {} : undefined;
}
