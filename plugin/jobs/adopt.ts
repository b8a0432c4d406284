// Adopts a wiki, once a person has seen what the core makes of it.
import type { AdoptReport } from "../../pkg/catena";
import type { Catena } from "../catena";
import { t } from "../strings";
import { ask } from "../ui/dialogs";
import { facts, hint, warning } from "../ui/elements";

/** Resolves to whether it was adopted. */
export async function adoptWiki(catena: Catena): Promise<boolean> {
  const title = t.adoption.command;
  const summary = await catena.jobs.run(title, async (job) => {
    const found = await job.call("adopt", { dry_run: true });
    if (found.already) return { title: t.adoption.already(found.schema), warnings: found.warnings };
    const choices: Record<string, string> = {
      ...(found.uncovered.length > 0 && { all: t.adoption.coverAll }),
      yes: t.adoption.action,
    };
    const choice = await ask(catena, { title, draw: (content) => describe(content, found), choices });
    return choice ? job.call("adopt", { cover_all: choice === "all" }) : undefined;
  });
  return Boolean(summary?.files?.length);
}

function describe(content: HTMLElement, found: AdoptReport): void {
  const words = t.adoption;
  hint(content, words.explanation(found.schema));
  facts(content, [
    [words.layout, found.tool],
    [
      words.pages,
      words.pagesIn(
        found.pages,
        found.folders.map((folder) => folder || t.adoption.root),
      ),
    ],
    [words.types, found.types.join(", ")],
    [words.language, found.language],
    [words.sources, words.covered(found.covered, found.raw_folder)],
    [words.index, found.index],
    [words.log, found.log],
  ]);
  if (found.uncovered.length > 0) content.createEl("p", { text: words.uncovered(found.uncovered.length) });
  for (const text of found.warnings) warning(content, text);
}
