// The ways to start a compile: one source at once, or a batch after its estimate.
import type { CompileRequest, Estimate } from "../../pkg/catena";
import type { Catena } from "../catena";
import { PROVIDERS } from "../model/providers";
import { openSettings } from "../settings/open";
import { t } from "../strings";
import { ask } from "../ui/dialogs";
import { disclosure, hint, pagedList } from "../ui/elements";
import { nameOf } from "../ui/links";
import { notify } from "../ui/notices";
import { HOME, openView } from "../views/open";
import type { Job } from "./job";
import type { Report } from "./jobs";

/** Set while a batch may be unfinished, so that an ordinary start of the app need not read the vault to find out. */
export const BATCH_FLAG = "catena-wiki-batch";

export async function compileOne(catena: Catena, path: string): Promise<void> {
  if (!(await hasModel(catena))) return;
  await catena.jobs.run(t.jobs.compile(nameOf(path)), async (job) => {
    await catena.configure();
    return job.call("compile", { paths: [path], review: catena.settings.current.review_single });
  });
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
    if (estimate.sources.length === 0) return void notify(catena, nothing);
    if (!(await confirmEstimate(catena, estimate))) return undefined;
    await openView(catena.app, HOME);
    return runBatch(catena, job, request);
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

async function confirmEstimate(catena: Catena, { sources, usage }: Estimate): Promise<boolean> {
  const { model, max_tokens, max_cost } = catena.settings.current;
  const caps = [max_tokens && t.compile.capTokens(max_tokens), max_cost && t.compile.capMoney(max_cost)];
  const paid = usage.calls > 0 && model?.provider !== "builtin";
  const facts: [string, string | false][] = [
    [t.compile.model, model ? [PROVIDERS[model.provider].label, model.name].filter(Boolean).join(", ") : false],
    [t.compile.calls, paid && t.compile.about(usage.calls)],
    [t.compile.tokensIn, paid && t.compile.about(usage.input_tokens)],
    [t.compile.tokensOut, paid && t.compile.about(usage.output_tokens)],
    [t.compile.cost, paid && typeof usage.cost === "number" && t.compile.aboutMoney(usage.cost)],
    [t.compile.cap, paid && caps.filter(Boolean).join(", ")],
  ];
  const draw = (content: HTMLElement): void => {
    const table = content.createEl("dl", { cls: "catena-facts" });
    for (const [name, value] of facts) {
      if (!value) continue;
      table.createEl("dt", { text: name });
      table.createEl("dd", { text: value });
    }
    if (paid) hint(content, t.compile.estimateNote);
    const list = disclosure(content, t.home.sources);
    list.open = sources.length <= 10;
    pagedList(list, sources, (row, path) => row.setText(path)).addClass("mod-compact");
  };
  const title = t.compile.estimateTitle(sources.length);
  return (await ask(catena, { title, draw, choices: { start: t.compile.start } })) === "start";
}
