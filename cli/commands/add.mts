import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { AddReport } from "../../pkg/catena";
import { endingOf, type Command, type Outcome } from "../command.mts";
import { count, warningLines } from "../format.mts";

export const add: Command = {
  summary: "Save a web page, a feed, a Hacker News thread or search (hn:…), an export or a file as a source",
  operands: "WHAT…",
  writes: true,
  options: {
    limit: { value: "N", help: "Take at most N entries of a feed, or threads of a search (default: 20)" },
    full: { help: "Fetch each feed entry's page, for feeds that carry only summaries" },
    "skip-labels": { value: "A,B", help: "Leave the messages with these Gmail labels out of a mailbox" },
    "hn-api": { value: "URL", help: "Use this in place of Hacker News's search API" },
  },
  async run({ call, operands, flags, dryRun }) {
    const report = await call("add", {
      inputs: operands.map(located),
      limit: flags.count("limit", 1),
      full: flags.has("full"),
      skip_labels: flags.text("skip-labels")?.split(",") ?? [],
      hn_api: flags.text("hn-api"),
      dry_run: dryRun,
    });
    return addOutcome(report, dryRun);
  },
};

export function addOutcome(report: AddReport, dryRun: boolean): Outcome {
  const { added, duplicates, warnings, error } = report;
  const lines = [
    ...added.map((path) => `${dryRun ? "would add" : "added    "}  ${path}`),
    ...duplicates.map((path) => `have       ${path}`),
    ...warningLines(warnings),
    ...(added.length > 0 && !dryRun
      ? [`${count(added.length, "new source")}. "catena compile" takes what is new.`]
      : []),
  ];
  return { json: [report], lines, ...endingOf(error) };
}

/** A path counts from where the shell is, if there is such a file, and otherwise from the vault. */
export function located(typed: string): string {
  return existsSync(typed) ? resolve(typed).replaceAll("\\", "/") : typed;
}
