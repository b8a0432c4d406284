// Words the core's results for people.
import type { Changed, DiffSpan, Evidence, Usage } from "../pkg/catena";

export function count(number: number, noun: string): string {
  return `${number.toLocaleString("en-US")} ${noun}${number === 1 ? "" : "s"}`;
}

/** Pads every column but the last. */
export function table(rows: string[][], indent = ""): string[] {
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)));
  const padded = (row: string[]): string[] => row.map((cell, column) => cell.padEnd(widths[column] ?? 0));
  return rows.map((row) => indent + padded(row).join("  ").trimEnd());
}

export function section(heading: string, lines: string[]): string[] {
  return lines.length > 0 ? ["", heading, ...lines.map((line) => `  ${line}`)] : [];
}

export function warningLines(warnings: string[]): string[] {
  return warnings.map((warning) => `Warning: ${warning}`);
}

export function changeLines({ files }: Changed, dryRun: boolean): string[] {
  if (files.length === 0) return [dryRun ? "Nothing would change." : "Nothing changed."];
  const diffs = files.flatMap(({ diff }) => (diff ? [...diff.trimEnd().split(/\r?\n/), ""] : []));
  const heading = `${count(files.length, "file")} ${dryRun ? "would change (nothing was written)" : "changed"}:`;
  return [...diffs, heading, ...files.map(({ kind, path }) => `  ${kind}  ${path}`)];
}

export function usageText({ calls, input_tokens: input, output_tokens: output, cost }: Usage): string {
  const money = typeof cost === "number" ? `, costing ${cost.toFixed(cost < 0.1 ? 4 : 2)} at your prices` : "";
  return `${count(calls, "model call")}, ${count(input, "token")} in and ${output.toLocaleString("en-US")} out${money}`;
}

/** As `git diff --word-diff` marks it. */
export function wordDiff(spans: DiffSpan[]): string {
  return spans.map(({ kind, text }) => ({ kept: text, added: `{+${text}+}`, removed: `[-${text}-]` })[kind]).join("");
}

export function evidenceText({ title, location, date, quote }: Evidence): string {
  return `${[...new Set([title, location, date])].filter(Boolean).join(", ")}: “${quote}”`;
}

/** For a command that we suggest: a page's name is a model's text, and must stay one word in a shell. */
export function shellWord(text: string): string {
  return /^[\w./][\w./-]*$/.test(text) ? text : `'${text.replace(/^-/, "./-").replaceAll("'", "'\\''")}'`;
}
