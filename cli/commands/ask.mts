import type { Answer, Arm, Form, SavedReport, Turn, Usage } from "../../pkg/catena";
import { textOfFile } from "../../plugin/core/core";
import { CatenaError } from "../../plugin/core/errors";
import { blockLines, citationLines } from "../answer-text.mts";
import { endingOf, type Command, type Context, type Options, type Outcome } from "../command.mts";
import type { Flags } from "../flags.mts";
import { changeLines, count, evidenceText, shellWord, usageText } from "../format.mts";
import { COMMIT_OPTION } from "../git.mts";
import { MODEL_OPTIONS } from "../settings.mts";
import { GrowingText, confirm, showProgress } from "../terminal.mts";

export const FORMS = ["article", "table", "timeline", "chart", "slides", "canvas"] satisfies Form[];
export const ARMS: Arm[] = ["wiki", "raw", "both"];

export const READING_OPTIONS: Options = {
  budget: { value: "TOKENS", help: "The most tokens of pages and passages in one prompt (default: by the context)" },
  rounds: { value: "N", help: "The most model calls that read, search and answer (default: 10)" },
};

export const ask: Command = {
  summary: "Answer a question from the wiki and its sources, with quotes",
  operands: "QUESTION…",
  asks: true,
  options: {
    ...MODEL_OPTIONS,
    ...READING_OPTIONS,
    continue: { help: "Follow up on the latest conversation" },
    conversation: { value: "ID", help: "Follow up on a conversation that conversations lists" },
    after: { value: "FILE", help: "Follow up on the answers that --json wrote to this file" },
    from: { value: "WHERE", help: "wiki, raw or both (the default)" },
    within: { value: "PATH", help: "Read only this folder or note" },
    topic: { value: "WORDS", help: "Read only the pages about this, and their sources" },
    "all-notes": { help: "Also read the notes that are not sources" },
    save: { help: "Keep the answer as a page" },
    form: { value: "FORM", help: `Save it as one of: ${FORMS.join(", ")}` },
    title: { value: "TITLE", help: "Save it under this name" },
    add: { help: "Add the passages that no page holds to the pages they belong on" },
    yes: { help: "Make the change that the message asks for, without asking again" },
    "dry-run": { help: "Show what would change, and write nothing" },
    ...COMMIT_OPTION,
  },
  async run(context) {
    const { call, operands, flags, dryRun, pathOf } = context;
    const form = flags.oneOf("form", FORMS);
    const within = flags.text("within");
    const request = {
      question: operands.join(" "),
      earlier: earlierTurns(flags),
      conversation: await conversationToContinue(context),
      keep: !dryRun,
      arm: flags.oneOf("from", ARMS),
      within: within && pathOf(within),
      topic: flags.text("topic"),
      all_notes: flags.has("all-notes"),
      budget: flags.count("budget", 100),
      rounds: flags.count("rounds", 1),
      dry_run: dryRun,
    };
    const linesOf = async (markdown: string): Promise<string[]> => blockLines(await call("answer_nodes", { markdown }));
    const shown = new GrowingText(!flags.has("json"));
    const answer = await call("ask", request, {
      progress: (progress) =>
        progress.step === "answer" ? shown.grow(linesOf(progress.message)) : showProgress(progress),
    });
    if (answer.action) return act(context, answer, answer.action);

    const heading = answer.kind === "quotes" ? ["The closest passages, as they stand:", ""] : [];
    const text = await shown.rest([...heading, ...(await linesOf(answer.answer))]);
    return keep(context, answer, form, [...text, ...remarkLines(answer, flags.has("add"))]);
  },
};

async function conversationToContinue({ call, flags }: Context): Promise<string | undefined> {
  if (["continue", "conversation", "after"].filter((name) => flags.has(name)).length > 1) {
    throw new CatenaError("usage", "Give only one of --continue, --conversation and --after.");
  }
  if (!flags.has("continue")) return flags.text("conversation");
  const [latest] = await call("conversations", {});
  if (!latest) throw new CatenaError("not_found", "There is no conversation to continue. Ask without --continue.");
  return latest.id;
}

function earlierTurns(flags: Flags): Turn[] {
  const file = flags.file("after");
  if (!file) return [];
  const lines = textOfFile(file.path, file.bytes).split("\n");
  try {
    const turns = lines.filter((line) => line.trim()).map((line) => JSON.parse(line) as Partial<Turn>);
    return turns.flatMap(({ question, answer, ...rest }) =>
      question && answer ? [{ question, answer, ...rest }] : [],
    );
  } catch {
    throw new CatenaError("usage", `${file.path} is not what "catena ask --json" writes. Give a file of its output.`);
  }
}

/** Makes the proposed change, once the person has agreed to it. */
async function act(context: Context, answer: Answer, action: NonNullable<Answer["action"]>): Promise<Outcome> {
  const { call, flags, dryRun } = context;
  if (!dryRun && !flags.has("yes") && !(await confirm(action.summary))) {
    const lines = [action.summary, "Nothing was changed. Add --yes to do it, or --dry-run to see the changes."];
    return { json: [{ ...answer, saved: null, changed: [] }], lines };
  }
  const request = { ...action.request, origin: "command line", dry_run: dryRun };
  const report = await call(action.operation, request as never);
  const saved = action.operation === "save_answer" && "page" in report ? report.page : null;
  const usage = "usage" in report ? addUsage(answer.usage, report.usage) : answer.usage;
  const lines = [action.summary, ...report.warnings, ...changeLines(report, dryRun)];
  return { json: [{ ...answer, ...report, usage, saved }], lines };
}

/** Saves the answer and adds its passages, as the flags say. It was paid for, so it is printed even if that fails. */
async function keep(context: Context, answer: Answer, form: Form | undefined, lines: string[]): Promise<Outcome> {
  const { call, flags, dryRun } = context;
  const reports: SavedReport[] = [];
  let saved: string | null = null;
  let failure: { code: string; message: string } | undefined;
  try {
    if (["save", "form", "title"].some((name) => flags.has(name))) {
      if (!answer.can_save) {
        lines.push("There is no answer to save.");
      } else {
        const report = await call("save_answer", { ...answer, form, title: flags.text("title"), dry_run: dryRun });
        reports.push(report);
        saved = report.page;
      }
    }
    for (const { page, source, quotes } of flags.has("add") ? answer.gaps : []) {
      if (page) reports.push(await call("add_passages", { page, source, quotes, dry_run: dryRun }));
    }
  } catch (thrown) {
    if (!(thrown instanceof CatenaError)) throw thrown;
    failure = { code: thrown.code, message: thrown.message };
  }
  for (const report of reports) {
    const spent = report.usage.calls > 0 ? [`That took ${usageText(report.usage)}.`] : [];
    lines.push("", ...report.warnings, ...changeLines(report, dryRun), ...spent);
  }
  const usage = reports.map((report) => report.usage).reduce(addUsage, answer.usage);
  const changed = [...new Set(reports.flatMap((report) => report.changed))];
  const warnings = [...answer.warnings, ...reports.flatMap((report) => report.warnings)];
  const json = [{ ...answer, usage, warnings, saved, changed, ...(failure && { error: failure }) }];
  return { json, lines, ...endingOf(failure) };
}

function addUsage(sum: Usage, more: Usage): Usage {
  return {
    ...sum,
    calls: sum.calls + more.calls,
    input_tokens: sum.input_tokens + more.input_tokens,
    output_tokens: sum.output_tokens + more.output_tokens,
    cost: more.cost ? (sum.cost ?? 0) + more.cost : sum.cost,
  };
}

function remarkLines(answer: Answer, adds: boolean): string[] {
  const { kind, citations, read, usage } = answer;
  const lines = citationLines(citations, kind !== "quotes");
  if (answer.elsewhere.length > 0) lines.push(`--all-notes would also read ${answer.elsewhere.join(", ")}.`);
  for (const { page, topic, sides, resolved } of answer.disputes) {
    lines.push("", `${resolved ? "A dispute that you settled" : "Sources disagree"} on ${topic} (${page}):`);
    for (const { evidence, rejected } of sides) {
      lines.push(...evidence.map((one) => `  ${evidenceText(one)}${rejected ? " (not chosen)" : ""}`));
    }
  }
  const remarks = [
    ...answer.stale.map(({ path, sources }) => `${path} is stale: ${sources.join(", ")} changed or went.`),
    ...answer.left_out.map((fault) => `Unsupported: ${fault}`),
    ...answer.warnings,
    ...answer.gaps.flatMap(({ source, page, quotes }) => {
      if (!page) return `The wiki lacks what ${source} says. Run: catena compile ${shellWord(source)}`;
      return adds ? [] : `No page holds ${count(quotes.length, "passage")} of ${source}. --add would write to ${page}.`;
    }),
  ];
  const what = `${count(read.pages.length, "page")} and ${count(read.sources.length, "source")}`;
  if (kind !== "empty") remarks.push(`Read from ${what}: ${usageText(usage)}.`);
  return [...lines, "", ...remarks];
}
