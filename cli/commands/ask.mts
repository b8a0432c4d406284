import type { Answer, Arm, Form, SavedReport, Turn, Usage } from "../../pkg/catena";
import { CatenaError } from "../../plugin/core/errors";
import { endingOf, type Command, type Context, type Options } from "../command.mts";
import { decode } from "../encoding.mts";
import type { Flags } from "../flags.mts";
import { changeLines, count, evidenceText, shellWord, usageText } from "../format.mts";
import { COMMIT_OPTION } from "../git.mts";
import { MODEL_OPTIONS } from "../settings.mts";
import { changeMemory } from "./memory.mts";

const FORMS: Form[] = ["article", "table", "timeline", "chart", "slides", "canvas"];
export const ARMS: Arm[] = ["wiki", "raw", "both"];

export const READING_OPTIONS: Options = {
  budget: { value: "TOKENS", help: "The most tokens of passages in one prompt (default: 3500)" },
  rounds: { value: "N", help: "The most times that the model may read, open and search (default: 3)" },
};

export const ask: Command = {
  summary: "Answer a question from the wiki and its sources, with quotes",
  operands: "QUESTION…",
  asks: true,
  streams: true,
  options: {
    ...MODEL_OPTIONS,
    ...READING_OPTIONS,
    after: { value: "FILE", help: "Follow up on the answers that --json wrote to this file" },
    from: { value: "WHERE", help: "wiki, raw or both (the default)" },
    "all-notes": { help: "Also read the notes that are not sources" },
    save: { help: "Keep the answer as a page" },
    form: { value: "FORM", help: `Save it as one of: ${FORMS.join(", ")}` },
    title: { value: "TITLE", help: "Save it under this name" },
    add: { help: "Add the passages that no page holds to the pages they belong on" },
    "dry-run": { help: "Show what saving or adding would change, and write nothing" },
    ...COMMIT_OPTION,
  },
  async run(context) {
    const { call, operands, flags, dryRun } = context;
    const question = operands.join(" ");
    const request = await call("memory_wish", { text: question });
    if (request) return changeMemory(context, request.operation, request.text);
    const form = flags.oneOf("form", FORMS);
    const answer = await call("ask", {
      question,
      earlier: earlierTurns(flags),
      arm: flags.oneOf("from", ARMS),
      all_notes: flags.has("all-notes"),
      budget: flags.count("budget", 100),
      rounds: flags.count("rounds", 1),
      dry_run: dryRun,
    });

    const lines = answerLines(answer, flags.has("add"));
    const reports: SavedReport[] = [];
    // The answer was paid for, so it is printed even if keeping it fails.
    const failure = await keep(context, answer, form, reports).catch((thrown: unknown) => {
      if (thrown instanceof CatenaError) return { code: thrown.code, message: thrown.message };
      throw thrown;
    });
    for (const report of reports) {
      const spent = report.usage.calls > 0 ? [`That took ${usageText(report.usage)}.`] : [];
      lines.push("", ...report.warnings, ...changeLines(report, dryRun), ...spent);
    }
    const usage = reports.map((report) => report.usage).reduce(addUsage, answer.usage);
    const saved = reports[0] && wantsSaving(flags) && answer.citations.length > 0 ? reports[0].page : null;
    const changed = [...new Set(reports.flatMap((report) => report.changed))];
    const warnings = [...answer.warnings, ...reports.flatMap((report) => report.warnings)];
    if (wantsSaving(flags) && answer.citations.length === 0) lines.push("There is no answer to save.");
    const json = [{ ...answer, usage, warnings, saved, changed, ...(failure && { error: failure }) }];
    return { json, lines, ...endingOf(failure) };
  },
};

function addUsage(sum: Usage, more: Usage): Usage {
  return {
    calls: sum.calls + more.calls,
    input_tokens: sum.input_tokens + more.input_tokens,
    output_tokens: sum.output_tokens + more.output_tokens,
    cost: more.cost ? (sum.cost ?? 0) + more.cost : sum.cost,
  };
}

function wantsSaving(flags: Flags): boolean {
  return ["save", "form", "title"].some((name) => flags.has(name));
}

async function keep(context: Context, answer: Answer, form: Form | undefined, done: SavedReport[]): Promise<undefined> {
  const { call, flags, dryRun } = context;
  if (wantsSaving(flags) && answer.citations.length > 0) {
    done.push(await call("save_answer", { ...answer, form, title: flags.text("title"), dry_run: dryRun }));
  }
  for (const { page, source, quotes } of flags.has("add") ? answer.gaps : []) {
    if (page) done.push(await call("add_passages", { page, source, quotes, dry_run: dryRun }));
  }
}

function earlierTurns(flags: Flags): Turn[] {
  const file = flags.file("after");
  if (!file) return [];
  const lines = decode(file.bytes).split(/[\r\n]+/);
  try {
    const turns = lines.filter((line) => line.trim()).map((line) => JSON.parse(line) as Partial<Turn>);
    return turns.flatMap(({ question, answer }) => (question && answer ? [{ question, answer }] : []));
  } catch {
    throw new CatenaError("usage", `${file.path} is not what "catena ask --json" writes. Give a file of its output.`);
  }
}

function answerLines(answer: Answer, adds: boolean): string[] {
  const { kind, paragraphs, citations, suggestion, read, usage } = answer;
  const lines = kind === "quotes" ? ["The closest passages, as they stand:", ""] : [];
  if (paragraphs.length === 0) lines.push(answer.answer.split("\n")[0] ?? "", "");
  for (const { heading, sentences } of paragraphs) {
    const cited = sentences.map(({ text, citations: numbers }) => text + numbers.map((at) => `[${at}]`).join(""));
    lines.push(...(heading ? [heading] : []), cited.join(" "), "");
  }
  citations.forEach(({ source, line, location, quote }, at) => {
    const place = line ? `:${line}` : location ? `#${location}` : "";
    lines.push(`[${at + 1}] ${source}${place}${kind === "quotes" ? "" : ` “${quote}”`}`);
  });
  if (suggestion) lines.push(`To look for: ${suggestion}`);
  if (answer.elsewhere.length > 0) lines.push(`--all-notes would also read ${answer.elsewhere.join(", ")}.`);
  for (const { page, topic, sides, resolved } of answer.disputes) {
    lines.push("", `${resolved ? "A dispute that you settled" : "Sources disagree"} on ${topic} (${page}):`);
    for (const { evidence, rejected } of sides) {
      lines.push(...evidence.map((one) => `  ${evidenceText(one)}${rejected ? " (not chosen)" : ""}`));
    }
  }
  const remarks = [
    ...answer.stale.map(({ path, sources }) => `${path} is stale: ${sources.join(", ")} changed or went.`),
    ...answer.left_out.map((fault) => `Left out: ${fault}`),
    ...answer.warnings,
    ...answer.gaps.flatMap(({ source, page, quotes }) => {
      if (!page) return `The wiki lacks what ${source} says. Run: catena compile ${shellWord(source)}`;
      return adds ? [] : `No page holds ${count(quotes.length, "passage")} of ${source}. --add would write to ${page}.`;
    }),
  ];
  const what = `${count(read.passages, "passage")} of ${count(read.sources.length, "source")}`;
  if (kind !== "empty") remarks.push(`Read ${what} and ${count(read.pages.length, "page")}: ${usageText(usage)}.`);
  return [...lines, "", ...remarks];
}
