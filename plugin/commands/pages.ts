// The commands that change one page. Each shows its changes first.
import type { PageReport } from "../../pkg/catena";
import type { Catena } from "../catena";
import { hasLanguageModel, hasModel } from "../jobs/compile";
import type { Job } from "../jobs/job";
import { previewed } from "../jobs/preview";
import { t } from "../strings";
import { askText } from "../ui/dialogs";
import { confirmEstimate } from "../ui/estimate";
import { nameOf, openFile } from "../ui/links";
import { notify } from "../ui/notices";
import { pick, pickFile } from "../ui/picker";
import type { Command } from "./command";

export const renamePage = {
  id: "rename-page",
  name: t.pages.rename,
  icon: "pencil",
  async runOn(catena, { path: page }) {
    const name = await askName(catena, t.pages.rename, t.pages.renameHelp, nameOf(page));
    if (!name || name === nameOf(page)) return;
    await change(catena, t.pages.rename, (job, dry_run) => job.call("rename_page", { page, name, dry_run }));
  },
} satisfies Command;

export const mergePage = {
  id: "merge-page",
  name: t.pages.merge,
  icon: "merge",
  async runOn(catena, { path: page }) {
    const { others } = await catena.core.call("page_choices", { page });
    const into = await pickFile(catena, t.pages.mergeInto, others);
    if (into) await change(catena, t.pages.merge, (job, dry_run) => job.call("merge_pages", { page, into, dry_run }));
  },
} satisfies Command;

export const splitPage = {
  id: "split-page",
  name: t.pages.split,
  icon: "split",
  runOn: (catena, { path }) => split(catena, path),
} satisfies Command;

export const createPage = {
  id: "create-page",
  name: t.pages.create,
  icon: "file-plus",
  async run(catena) {
    const name = await askName(catena, t.pages.create, t.pages.createHelp);
    if (name) await create(catena, name);
  },
} satisfies Command;

export const rebuildPage = {
  id: "rebuild-page",
  name: t.pages.rebuild,
  icon: "quote",
  async runOn(catena, { path: page }) {
    if (!(await hasModel(catena))) return;
    await change(catena, t.pages.rebuild, (job, dry_run) => job.call("rebuild_page", { page, dry_run }));
  },
} satisfies Command;

export const revisePage = {
  id: "revise-page",
  name: t.pages.revise,
  icon: "wand",
  runOn: (catena, { path }) => revise(catena, path),
} satisfies Command;

export const reviseAll = {
  id: "revise-all",
  name: t.pages.reviseAll,
  icon: "wand-sparkles",
  async run(catena) {
    if (!(await hasLanguageModel(catena))) return;
    await catena.jobs.run(t.pages.reviseAll, async (job) => {
      await catena.configure();
      const estimate = await job.call("estimate_revision", { all: true });
      if (estimate.sources.length === 0) return void notify(catena, t.pages.noneToRevise);
      const instruction = await confirmEstimate(catena, estimate, {
        title: t.pages.reviseAllTitle(estimate.sources.length),
        list: t.pages.list,
        label: t.pages.instruction,
        help: t.pages.instructionHelp,
        action: t.pages.reviseAction,
      });
      if (instruction === undefined) return undefined;
      return job.call("revise", { all: true, instruction, review: catena.settings.current.review_batch });
    });
  },
} satisfies Command;

export const comparePage = {
  id: "compare-page",
  name: t.pages.compare,
  icon: "columns-3",
  async runOn(catena, { path: page }) {
    if (!(await hasLanguageModel(catena))) return;
    const { others } = await catena.core.call("page_choices", { page });
    const other = await pickFile(catena, t.pages.compareWith, others);
    if (other)
      await change(catena, t.pages.compare, (job, dry_run) => job.call("compare", { pages: [page, other], dry_run }));
  },
} satisfies Command;

/** `value` is an instruction to suggest. */
export async function revise(catena: Catena, page: string, value?: string): Promise<void> {
  if (!(await hasLanguageModel(catena))) return;
  const title = t.jobs.revise(nameOf(page));
  const { instruction: label, instructionHelp: help, reviseAction: action } = t.pages;
  const instruction = await askText(catena, { title, label, help, action, value, multiline: true, optional: true });
  if (instruction === undefined) return;
  await catena.jobs.run(title, async (job) => {
    await catena.configure();
    return job.call("revise", { page, instruction, review: catena.settings.current.review_single });
  });
}

export async function split(catena: Catena, page: string): Promise<void> {
  const { sections } = await catena.core.call("page_choices", { page });
  if (sections.length === 0) return void notify(catena, t.pages.noSections);
  const heading = await pick(catena, t.pages.section, sections);
  const name = heading && (await askName(catena, t.pages.split, t.pages.splitHelp, heading));
  if (!heading || !name) return;
  await change(catena, t.pages.split, (job, dry_run) => job.call("split_page", { page, heading, name, dry_run }));
}

export async function create(catena: Catena, name: string): Promise<void> {
  if (!(await hasModel(catena))) return;
  await change(catena, t.pages.create, (job, dry_run) => job.call("create_page", { name, dry_run }));
}

function askName(catena: Catena, title: string, help: string, value?: string): Promise<string | undefined> {
  return askText(catena, { title, label: t.pages.name, help, value, action: t.pages.preview });
}

async function change(
  catena: Catena,
  title: string,
  run: (job: Job, dryRun: boolean) => Promise<PageReport>,
): Promise<void> {
  const report = await previewed(catena, title, run);
  if (report) await openFile(catena.app, report.page);
}
