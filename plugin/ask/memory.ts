import type { Catena } from "../catena";
import { t } from "../strings";
import { errorText } from "../strings/from-core";
import { ask } from "../ui/dialogs";
import { hint } from "../ui/elements";

/** Returns a line that says what happened. Forgetting cannot be undone, so it shows the entry and asks first. */
export async function changeMemory(
  catena: Catena,
  operation: "remember" | "forget",
  text: string,
  origin: string,
): Promise<string> {
  const words = t.ask.memory;
  const summary = await catena.jobs.run(operation === "forget" ? words.forgetAction : words.action, async (job) => {
    if (operation === "forget") {
      const { removed } = await job.call("forget", { text, dry_run: true });
      const draw = (content: HTMLElement): void => {
        for (const entry of removed) content.createEl("p", { text: entry.text });
        hint(content, words.final);
      };
      const question = { title: words.confirm, draw, choices: { yes: words.forgetAction }, destructive: true };
      if (!(await ask(catena, question))) return undefined;
    }
    const report = await job.call(operation, { text, origin });
    const replaced = report.removed.map((entry) => entry.text);
    return { ...report, title: report.added ? words.remembered(report.added.text, replaced) : words.forgotten };
  });
  return summary?.error ? errorText(summary.error) : (summary?.title ?? t.summary.nothing);
}
