import { basename } from "node:path";
import type { ArmScore, Evaluation, Interval } from "../../pkg/catena";
import { endingOf, type Command } from "../command.mts";
import { count, table, usageText } from "../format.mts";
import { MODEL_OPTIONS } from "../settings.mts";
import { ARMS, READING_OPTIONS } from "./ask.mts";

export const evaluate: Command = {
  summary: "Measure whether the wiki answers better than its sources alone",
  writes: true,
  asks: true,
  options: {
    ...MODEL_OPTIONS,
    ...READING_OPTIONS,
    questions: { value: "FILE", help: "Questions with their answers: JSON, JSON Lines, CSV, TSV or a Markdown table" },
    count: { value: "N", help: "How many to take from the file, or to have the model write (default: 20)" },
    arms: { value: "ARM,…", help: "Some of wiki,raw,both (default: all)" },
  },
  async run({ call, flags, dryRun }) {
    const file = flags.file("questions");
    const evaluation = await call("evaluate", {
      file: file && { name: basename(file.path), bytes: [...file.bytes] },
      count: flags.count("count", 1),
      arms: flags.someOf("arms", ARMS),
      budget: flags.count("budget", 100),
      rounds: flags.count("rounds", 1),
      dry_run: dryRun,
    });
    return { json: [evaluation], lines: linesOf(evaluation), ...endingOf(evaluation.error) };
  },
};

const NEEDS = { one: "1", two: "2", several: "3 or more", collection: "all", unknown: "not known" };

function linesOf(evaluation: Evaluation): string[] {
  const { trials, origin, model, arms, comparisons, groups, compile, usage, warnings, note } = evaluation;
  const spread = ({ value, low, high, count: cases }: Interval, scale = 100, unit = "%"): string =>
    cases === 0
      ? "none"
      : `${(value * scale).toFixed(0)}${unit} (${(low * scale).toFixed(0)}–${(high * scale).toFixed(0)})`;
  const row = (name: string, cell: (score: ArmScore) => string): string[] => [name, ...arms.map(cell)];
  return [
    `${count(trials.length, "question")}, ${origin}, answered by ${model}.`,
    "",
    ...table([
      row("With 95% intervals", ({ arm }) => arm),
      row("Correct", ({ correct }) => spread(correct)),
      row("Evidence found", ({ evidence }) => spread(evidence)),
      row("Unsupported sentences", ({ unsupported }) => spread(unsupported)),
      row("Abstained", ({ abstained }) => spread(abstained)),
      row("Tokens a question", ({ tokens }) => spread(tokens, 1, "")),
    ]),
    "",
    ...table([
      ["Sources needed", "Questions", ...comparisons.map(({ arm }) => `${arm} against raw`)],
      ...groups.map((group) => [
        NEEDS[group.needs],
        String(group.questions),
        ...group.comparisons.map(({ wins, losses }) => `won ${wins}, lost ${losses}`),
      ]),
    ]),
    "",
    ...comparisons.map(
      ({ arm, wins, losses, p }) => `${arm} against raw: won ${wins}, lost ${losses} (sign test, p = ${p.toFixed(3)}).`,
    ),
    `Compiling took ${usageText(compile)}. This took ${usageText(usage)}.`,
    ...warnings,
    ...(note ? [`The report is in ${note}.`] : []),
  ];
}
