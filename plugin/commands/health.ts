import type { AdoptReport } from "../../pkg/catena";
import { hasModel } from "../jobs/compile";
import { deepLint, fix } from "../jobs/lint";
import { t } from "../strings";
import { ask } from "../ui/dialogs";
import { hint } from "../ui/elements";
import { HEALTH, openView } from "../views/open";
import type { Command } from "./command";

export const openHealth = {
  id: "lint",
  name: t.health.open,
  icon: HEALTH.icon,
  run: (catena) => openView(catena.app, HEALTH),
} satisfies Command;

export const fixSafe = {
  id: "lint-fix",
  name: t.health.fixAll,
  icon: "wrench",
  run: (catena) => fix(catena, t.health.fixAll, { fix: true }),
} satisfies Command;

export const lintDeep = {
  id: "lint-deep",
  name: t.health.deep,
  icon: "microscope",
  async run(catena) {
    if (!(await hasModel(catena))) return;
    await openView(catena.app, HEALTH);
    await deepLint(catena);
  },
} satisfies Command;

export const adopt = {
  id: "adopt",
  name: t.adoption.command,
  icon: "folder-input",
  async run(catena) {
    const summary = await catena.jobs.run(t.adoption.command, async (job) => {
      const found = await job.call("adopt", { dry_run: true });
      if (found.already) return { title: t.adoption.already(found.schema), warnings: found.warnings };
      const choices: Record<string, string> = {
        ...(found.uncovered.length > 0 && { all: t.adoption.coverAll }),
        yes: t.adoption.action,
      };
      const choice = await ask(catena, {
        title: t.adoption.command,
        draw: (content) => describe(content, found),
        choices,
      });
      return choice ? job.call("adopt", { cover_all: choice === "all" }) : undefined;
    });
    if (summary?.files?.length) await openView(catena.app, HEALTH);
  },
} satisfies Command;

function describe(content: HTMLElement, found: AdoptReport): void {
  const s = t.adoption;
  hint(content, s.explanation(found.schema));
  const facts = content.createEl("dl", { cls: "catena-facts" });
  const rows = [
    [s.layout, found.tool],
    [s.pages, s.pagesIn(found.pages, found.folders)],
    [s.types, found.types.join(", ")],
    [s.language, found.language],
    [s.sources, s.covered(found.covered, found.raw_folder)],
    [s.index, found.index],
    [s.log, found.log],
  ];
  for (const [label, value] of rows) {
    if (label && value) facts.append(createEl("dt", { text: label }), createEl("dd", { text: value }));
  }
  if (found.uncovered.length > 0) content.createEl("p", { text: s.uncovered(found.uncovered.length) });
  for (const warning of found.warnings) content.createDiv({ text: warning, cls: "catena-warning" });
}
