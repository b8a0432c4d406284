// Runs an operation dry, shows what it would change, and runs it for real once a person agrees.
import type { FileChange } from "../../pkg/catena";
import type { Catena } from "../catena";
import { t } from "../strings";
import { diffList } from "../ui/changes";
import { ask } from "../ui/dialogs";
import { hint, warning } from "../ui/elements";
import { pagesFirst } from "../ui/summary";
import type { Job } from "./job";
import type { Report } from "./jobs";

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
  for (const text of warnings) warning(content, text);
  diffList(content, pagesFirst(files), t.health.will);
}
