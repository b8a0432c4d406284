import type { Command, Context, Outcome } from "../command.mts";
import { changeLines, table } from "../format.mts";
import { MODEL_OPTIONS } from "../settings.mts";

export const remember: Command = {
  summary: "Keep a preference or a decision, which then steers asking and compiling",
  operands: "TEXT…",
  writes: true,
  asks: true,
  options: MODEL_OPTIONS,
  run: (context) => changeMemory(context, "remember", context.operands.join(" ")),
};

export const forget: Command = {
  summary: "Remove the remembered entry that has these words, from the caches and the history too",
  operands: "WORDS…",
  writes: true,
  run: (context) => changeMemory(context, "forget", context.operands.join(" ")),
};

export const memory: Command = {
  summary: "List what is remembered",
  async run({ call }) {
    const entries = await call("memories", {});
    const rows = entries.map(({ date, always, text }) => [date ?? "", always ? "always" : "on topic", text]);
    return { json: [{ entries }], lines: rows.length > 0 ? table(rows) : ["Nothing is remembered."] };
  },
};

async function changeMemory(
  { call, dryRun }: Context,
  operation: "remember" | "forget",
  text: string,
): Promise<Outcome> {
  const report = await call(operation, { text, origin: "command line", dry_run: dryRun });
  const { added, removed, warnings } = report;
  const lines = [
    ...(added ? [`To remember, ${added.always ? "always" : "when the subject comes up"}: ${added.text}`] : []),
    ...removed.map((entry) => `${added ? "In place of" : "To forget"}: ${entry.text}`),
  ];
  return { json: [report], lines: [...lines, ...warnings, ...changeLines(report, dryRun)] };
}
