// Runs an operation dry, shows what it would change, and runs it for real once a person agrees.
import type { FileChange } from "../../pkg/catena";
import type { Catena } from "../catena";
import { t } from "../strings";
import { unifiedDiff } from "../ui/changes";
import { ask } from "../ui/dialogs";
import { badge, hint, pagedList } from "../ui/elements";
import type { Job } from "./job";
import type { Report } from "./jobs";

/** With more files than this, their diffs start folded. */
const UNFOLDED = 3;

/** Resolves to the real run's result, if there was one. */
export async function previewed<Result extends Report & { files: FileChange[] }>(
  catena: Catena,
  title: string,
  run: (job: Job, dryRun: boolean) => Promise<Result>,
): Promise<Result | undefined> {
  let result: Result | undefined;
  await catena.jobs.run(title, async (job) => {
    await catena.configure();
    const preview = await run(job, true);
    if (preview.files.length === 0) return preview;
    const draw = (content: HTMLElement): void => drawChanges(content, preview.files, preview.warnings ?? []);
    if (!(await ask(catena, { title, draw, choices: { yes: t.health.apply } }))) return undefined;
    result = await run(job, false);
    // The real run takes the model's replies from the preview, which is what was paid for.
    return { ...result, usage: preview.usage };
  });
  return result;
}

function drawChanges(content: HTMLElement, files: FileChange[], warnings: string[]): void {
  hint(content, `${t.common.files(files.length)}. ${t.health.undoable}`);
  for (const warning of warnings) content.createDiv({ text: warning, cls: "catena-warning" });
  pagedList(content, files, (row, file) => {
    const details = row.createEl("details", { cls: "catena-disclosure" });
    const summary = details.createEl("summary", { text: `${file.path} ` });
    badge(summary, t.health.will[file.kind], file.kind === "deleted" ? "bad" : "plain");
    details.addEventListener("toggle", () => unifiedDiff(details, file.diff ?? ""), { once: true });
    details.open = files.length <= UNFOLDED;
  }).addClass("mod-compact");
}
