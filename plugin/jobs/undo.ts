// Undoes an operation after showing what that would change, or why the core refuses.
import type { UndoReport } from "../../pkg/catena";
import type { Catena } from "../catena";
import { CatenaError } from "../core/errors";
import { t } from "../strings";
import { unifiedDiff } from "../ui/changes";
import { ask } from "../ui/dialogs";
import { badge, pagedList, problem } from "../ui/elements";
import { pagesFirst } from "../ui/summary";

/** Without an `id`, the latest operation that is not undone. */
export async function undo(catena: Catena, id?: string): Promise<void> {
  await catena.jobs.run(t.jobs.undo, async (job) => {
    let preview: UndoReport;
    try {
      preview = await job.call("undo", { id, dry_run: true });
    } catch (thrown) {
      if (!(thrown instanceof CatenaError) || thrown.code !== "conflict") throw thrown;
      const draw = (content: HTMLElement): void => void problem(content, thrown.message);
      return ask<never>(catena, { title: t.history.refused, draw, choices: {}, cancel: t.history.close });
    }
    const title = t.history.confirm(preview.undone);
    const draw = (content: HTMLElement): void => drawPreview(content, preview);
    if (!(await ask(catena, { title, draw, choices: { yes: t.history.undo } }))) return undefined;
    const report = await job.call("undo", { id });
    return { ...report, title: t.summary.undone(report.undone) };
  });
}

function drawPreview(content: HTMLElement, preview: UndoReport): void {
  pagedList(content, pagesFirst(preview.files), (row, file) => {
    const details = row.createEl("details", { cls: "catena-disclosure" });
    const summary = details.createEl("summary", { text: `${file.path} ` });
    badge(summary, t.history.will[file.kind], file.kind === "deleted" ? "bad" : "plain");
    details.addEventListener("toggle", () => unifiedDiff(details, file.diff ?? ""), { once: true });
  }).addClass("mod-compact");
}
