// The main commands in Obsidian's own command line, such as `obsidian catena-wiki:search query=tea`. Nobody may be
// looking at the app, so none of them opens a dialog.
import type { CliData, CliFlags, Plugin } from "obsidian";
import type { Changed, CompileReport } from "../../pkg/catena";
import type { Catena } from "../catena";
import { CatenaError } from "../core/errors";
import { harmless, harmlessJson } from "../core/harmless";
import { placeOf } from "../core/hits";
import type { Job } from "../jobs/job";
import type { Report } from "../jobs/jobs";
import { t } from "../strings";
import { errorText } from "../strings/from-core";

interface TerminalCommand {
  description: string;
  flags: CliFlags;
  run(catena: Catena, given: CliData): Promise<Printed>;
}

interface Printed {
  json: object;
  lines: string[];
  failed?: boolean;
}

const words = t.terminal;
const DRY_RUN: CliFlags = { "dry-run": { description: words.dryRun } };

const COMMANDS: Record<string, TerminalCommand> = {
  status: {
    description: words.status,
    flags: {},
    async run({ core }) {
      const status = await core.call("status", {});
      const pending = status.sources.filter((source) => source.pending);
      return { json: status, lines: [words.pages(status.pages, status.sources.length), ...pending.map(stateLine)] };
    },
  },
  compile: {
    description: words.compile,
    flags: { path: { value: "<path>", description: words.path }, ...DRY_RUN },
    run: (catena, given) =>
      written(catena, given.path ? t.jobs.compile(given.path) : t.jobs.compileArrivals, given, (job, dry_run) =>
        job.call("compile", { paths: given.path ? [given.path] : [], dry_run }),
      ),
  },
  retract: {
    description: words.retract,
    flags: { path: { value: "<path>", description: words.path, required: true }, ...DRY_RUN },
    run: (catena, { path = "", ...given }) =>
      written(catena, t.jobs.retract(path), given, (job, dry_run) => job.call("retract", { paths: [path], dry_run })),
  },
  search: {
    description: words.search,
    flags: {
      query: { value: "<text>", description: words.query, required: true },
      limit: { value: "<n>", description: words.limit },
    },
    async run({ core }, { query = "", limit = "10" }) {
      if (!/^[1-9]\d{0,8}$/.test(limit)) throw new CatenaError("usage", words.notWhole("limit"));
      const { results, warnings } = await core.call("search", { queries: [query], limit: Number(limit) });
      const hits = results[0]?.hits ?? [];
      const lines = hits.map((hit) => `${placeOf(hit)}  ${hit.snippet}`);
      return { json: { query, hits, warnings }, lines: [...lines, ...warnings] };
    },
  },
  ask: {
    description: words.ask,
    flags: { question: { value: "<text>", description: words.question, required: true } },
    async run({ core }, { question = "" }) {
      const answer = await core.call("ask", { question, answer_only: true });
      const quotes = answer.citations.map(({ source, quote }, at) => `[${at + 1}] ${source}: “${quote}”`);
      return { json: answer, lines: [...answer.answer.split("\n"), "", ...quotes, ...answer.warnings] };
    },
  },
  lint: {
    description: words.lint,
    flags: {},
    async run({ core }) {
      const report = await core.call("lint", {});
      const lines = report.findings.map((one) => `${one.path}:${one.line}  ${one.severity}: ${one.message}`);
      return { json: report, lines };
    },
  },
  undo: {
    description: words.undo,
    flags: DRY_RUN,
    run: (catena, given) => written(catena, t.jobs.undo, given, (job, dry_run) => job.call("undo", { dry_run })),
  },
};

export function registerTerminalCommands(plugin: Plugin, catena: Catena): void {
  for (const [name, command] of Object.entries(COMMANDS)) {
    const flags: CliFlags = { ...command.flags, json: { description: words.json } };
    plugin.registerCliHandler(`${catena.id}:${name}`, command.description, flags, async (given) => {
      check(given, flags);
      await new Promise<void>((ready) => catena.app.workspace.onLayoutReady(ready));
      await catena.configure();
      const { json, lines, failed } = await command.run(catena, given);
      const text = isOn(given.json) ? harmlessJson(json) : lines.map(harmless).join("\n") || words.nothing;
      if (failed && !isOn(given.json)) throw new Error(text);
      return text;
    });
  }
}

/** A mistyped `dry-run` or an empty `path` must not compile the whole vault. */
function check(given: CliData, flags: CliFlags): void {
  const unknown = Object.keys(given).find((name) => name !== "vault" && !(name in flags));
  if (unknown) throw new CatenaError("usage", words.unknown(harmless(unknown), Object.keys(flags)));
  for (const [name, { value, required }] of Object.entries(flags)) {
    if (value && (required || name in given) && !given[name]?.trim()) throw new CatenaError("usage", words.needs(name));
  }
}

/** Takes its turn among the jobs, so that the app shows its progress and can cancel it. */
async function written(
  catena: Catena,
  title: string,
  given: CliData,
  work: (job: Job, dryRun: boolean) => Promise<Changed | CompileReport>,
): Promise<Printed> {
  const dryRun = isOn(given["dry-run"]);
  let preview: Report | undefined;
  const summary = await catena.jobs.run(title, async (job) => {
    preview = await work(job, dryRun);
    // The app would announce a preview's files as changed.
    return dryRun ? undefined : preview;
  });
  const report = summary ?? preview;
  if (!report) throw new CatenaError("cancelled", t.core.errors.cancelled);
  const { sources = [], files = [], warnings = [] } = report;
  const errors = [...sources, report].flatMap(({ error }) => (error ? errorText(error) : []));
  const lines = [
    ...sources.filter(({ status }) => status !== "unchanged").flatMap((one) => [stateLine(one), ...one.warnings]),
    ...files.flatMap(({ kind, path, diff }) => [`${kind}  ${path}`, ...(diff?.split(/\r?\n/) ?? [])]),
    ...warnings,
    ...errors,
    ...(dryRun ? [words.notWritten] : []),
  ];
  return { json: report, lines, failed: errors.length > 0 };
}

function stateLine({ status, path }: { status: keyof typeof t.states; path: string }): string {
  return `${t.states[status]}: ${path}`;
}

function isOn(value: string | undefined): boolean {
  return value !== undefined && value !== "false";
}
