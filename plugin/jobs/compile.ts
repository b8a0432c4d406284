// The ways to start a compile: one source at once, or a batch after its estimate.
import type { CompileRequest } from "../../pkg/catena";
import type { Catena } from "../catena";
import { openSettings } from "../settings/open";
import { t } from "../strings";
import { ask } from "../ui/dialogs";
import { confirmEstimate } from "../ui/estimate";
import { nameOf } from "../ui/links";
import { notify } from "../ui/notices";
import { HOME, openView } from "../views/open";
import type { Job } from "./job";
import type { Report } from "./jobs";

/** Set while a batch may be unfinished, so that an ordinary start of the app need not read the vault to find out. */
export const BATCH_FLAG = "catena-wiki-batch";

export async function compileOne(catena: Catena, path: string, focus?: string): Promise<Report | undefined> {
  if (!(await hasModel(catena))) return undefined;
  return catena.jobs.run(t.jobs.compile(nameOf(path)), async (job) => {
    const report = await runOne(catena, job, { paths: [path], focus });
    if (report.sources?.[0]?.status !== "unchanged") return report;
    const about = await job.call("about_note", { path });
    if (about.kind !== "source" || about.next !== "upgrade") return report;
    const isWanted = await ask(catena, {
      title: t.compile.upgradeTitle(nameOf(path)),
      draw: (content) => content.createEl("p", { text: t.compile.upgradeHelp }),
      choices: { yes: t.compile.upgrade },
    });
    return isWanted ? runOne(catena, job, { paths: [path], focus, upgrade: true }) : undefined;
  });
}

export function upgradeOne(catena: Catena, path: string): Promise<Report | undefined> {
  return catena.jobs.run(t.jobs.upgrade(nameOf(path)), (job) => runOne(catena, job, { paths: [path], upgrade: true }));
}

async function runOne(catena: Catena, job: Job, request: CompileRequest): Promise<Report> {
  await catena.configure();
  return job.call("compile", { ...request, review: catena.settings.current.review_single });
}

/** `nothing` is what to say when no source has work to do. */
export async function compileBatch(
  catena: Catena,
  title: string,
  request: CompileRequest,
  nothing: string,
): Promise<void> {
  if (!(await hasModel(catena))) return;
  await catena.jobs.run(title, async (job) => {
    const estimate = await job.call("estimate", request);
    if (estimate.sources.length === 0) {
      // A compile of everything may still have a move to follow, or a merge to mend.
      const report = Object.keys(request).length === 0 ? await runBatch(catena, job, request) : {};
      return report.changed?.length || report.error ? report : void notify(catena, nothing);
    }
    const focus = await confirmEstimate(catena, estimate, {
      title: t.compile.estimateTitle(estimate.sources.length),
      list: t.home.sources,
      label: t.compile.focusLabel,
      help: t.compile.focusHelp,
      action: t.compile.start,
    });
    if (focus === undefined) return undefined;
    await openView(catena.app, HOME);
    return runBatch(catena, job, { ...request, focus });
  });
}

export function resumeBatch(catena: Catena): Promise<void> {
  return compileBatch(catena, t.jobs.resume, { resume: true }, t.compile.nothingNew);
}

export async function runBatch(catena: Catena, job: Job, request: CompileRequest): Promise<Report> {
  catena.app.saveLocalStorage(BATCH_FLAG, true);
  await catena.configure();
  const report = await job.call("compile", { ...request, review: catena.settings.current.review_batch });
  if (!report.error) catena.app.saveLocalStorage(BATCH_FLAG, null);
  return report;
}

/** Offers a way on when no model is chosen yet. */
export async function hasModel(catena: Catena): Promise<boolean> {
  if ((await catena.settings.load()).model) return true;
  const choice = await ask(catena, {
    title: t.compile.noModelTitle,
    draw: (content) => content.createEl("p", { text: t.compile.noModel }),
    choices: { builtin: t.compile.useBuiltin, settings: t.common.openSettings },
  });
  if (choice === "settings") openSettings(catena);
  if (choice === "builtin") await catena.settings.update({ model: { provider: "builtin" } });
  return choice === "builtin";
}

/** For what the built-in drafter cannot do. Says so before a person has typed anything in vain. */
export async function hasLanguageModel(catena: Catena): Promise<boolean> {
  const { model } = await catena.settings.load();
  if (model && model.provider !== "builtin") return true;
  const choice = await ask(catena, {
    title: t.compile.noModelTitle,
    draw: (content) => content.createEl("p", { text: t.compile.needsLanguageModel }),
    choices: { settings: t.common.openSettings },
  });
  if (choice) openSettings(catena);
  return false;
}
