import type { Finding, LintReport, NextStep, Severity } from "../../pkg/catena";
import { endingOf, type Command } from "../command.mts";
import { changeLines, count, evidenceText, shellWord, usageText, warningLines } from "../format.mts";
import { changedOutcome } from "../outcomes.mts";
import { MODEL_OPTIONS } from "../settings.mts";

const HAS_FINDINGS = 3;
const SEVERITIES: Severity[] = ["error", "warning", "info"];
/** Of each rule, unless all are asked for. */
const SHOWN = 10;

export const lint: Command = {
  summary: "Find what is wrong with a wiki or any folder of Markdown (exit 3 if there is anything)",
  writes: true,
  options: {
    fix: { help: "Apply every safe fix" },
    accept: { value: "ID,…", help: "Apply the fixes of these findings or rules, guesses too" },
    deep: { help: "Have a model read what changed; with --fix, contradictions become disputes" },
    rule: { value: "RULE,…", help: "Run only these rules, and list all their findings" },
    severity: { value: "LEVEL", help: "Leave out what matters less than error, warning or info" },
    all: { help: `List every finding, not ${SHOWN} of each rule` },
    ...MODEL_OPTIONS,
  },
  async run({ call, flags, dryRun }) {
    const [fix, deep, accept] = [flags.has("fix"), flags.has("deep"), flags.list("accept")];
    const report = await call("lint", {
      rules: flags.list("rule"),
      severity: flags.oneOf("severity", SEVERITIES),
      fix,
      accept: deep && fix ? [...accept, "contradiction"] : accept,
      deep,
      remembered: accept.length > 0,
      dry_run: dryRun,
    });
    const most = flags.has("all") || flags.has("rule") ? Infinity : SHOWN;
    const changes = fix || accept.length > 0 ? [...changeLines(report, dryRun), ""] : [];
    const lines = [...groups(report, most), ...changes, ...summary(report, dryRun)];
    if (report.error) return { json: [report], lines, ...endingOf(report.error) };
    return { json: [report], lines, exit: report.findings.length > 0 ? HAS_FINDINGS : 0 };
  },
};

export const dismiss: Command = {
  summary: "Stop reporting findings of lint",
  operands: "ID…",
  writes: true,
  options: { restore: { help: "Report them again" } },
  async run({ call, operands, flags, dryRun }) {
    const request = { ids: operands, restore: flags.has("restore"), dry_run: dryRun };
    return changedOutcome(await call("dismiss", request), dryRun);
  },
};

function groups({ rules, findings }: LintReport, most: number): string[] {
  return rules.flatMap(({ name, title, severity }) => {
    const own = findings.filter(({ rule }) => rule === name);
    if (own.length === 0) return [];
    const rest =
      own.length > most ? [`  … and ${(own.length - most).toLocaleString("en-US")} more (--rule ${name})`] : [];
    return [`${severity}: ${title} (${own.length}, ${name})`, ...own.slice(0, most).flatMap(findingLines), ...rest, ""];
  });
}

function findingLines({ id, path, line, message, fix, next, quotes = [] }: Finding): string[] {
  const step = fix ? `${fix.safe ? "safe fix" : "guess"}: ${fix.label}` : next && `next: ${command(next)}`;
  return [
    `  ${path}:${line}  ${message}  [${id}]`,
    ...quotes.map((quote) => `      ${evidenceText(quote)}`),
    ...(step ? [`      ${step}`] : []),
  ];
}

function command({ action, subject }: NextStep): string {
  if (action === "resolve") return "catena status";
  return `catena ${action} ${shellWord(subject)}${action === "split" ? " HEADING" : ""}`;
}

function summary(report: LintReport, dryRun: boolean): string[] {
  const { findings, dismissed, pages, fixed, usage, warnings } = report;
  const tally = (fits: (finding: Finding) => boolean | undefined): number => findings.filter(fits).length;
  const [errors = 0, warned = 0, notes = 0] = SEVERITIES.map((level) => tally(({ severity }) => severity === level));
  const [safe, guesses] = [tally(({ fix }) => fix?.safe), tally(({ fix }) => fix && !fix.safe)];
  const found = `${count(errors, "error")}, ${count(warned, "warning")} and ${count(notes, "suggestion")}`;
  return [
    ...warningLines(warnings),
    fixed > 0 && `${count(fixed, "finding")} ${dryRun ? "would be fixed" : 'fixed; "catena undo" takes that back'}.`,
    `${findings.length > 0 ? found : "No findings"} in ${count(pages, "page")}.`,
    dismissed.length > 0 && `${count(dismissed.length, "finding")} dismissed.`,
    safe > 0 && `"catena lint --fix" mends ${count(safe, "finding")} safely.`,
    guesses > 0 && `"catena lint --accept ID" applies a guess (${guesses} on offer). Add --dry-run to see it first.`,
    usage.calls > 0 && `${usageText(usage)}.`,
  ].filter((line) => line !== false);
}
