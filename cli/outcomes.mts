// The results that several commands share.
import type { Changed, CompileReport, PageReport, SourceReport } from "../pkg/catena";
import { endingOf, type Outcome } from "./command.mts";
import { changeLines, count, usageText, warningLines } from "./format.mts";

export function changedOutcome(changes: Changed, dryRun: boolean): Outcome {
  return { json: [changes], lines: changeLines(changes, dryRun) };
}

export function failedOutcome({ code, message }: { code: string; message: string }): Outcome {
  return { json: [{ error: { code, message } }], lines: [], ...endingOf({ code, message }) };
}

export function pageOutcome(report: PageReport, dryRun: boolean): Outcome {
  const usage = report.usage.calls > 0 ? [`${usageText(report.usage)}.`] : [];
  return { json: [report], lines: [...changeLines(report, dryRun), ...usage, ...warningLines(report.warnings)] };
}

export function reportOutcome(report: CompileReport, dryRun: boolean): Outcome {
  const { sources, usage, warnings } = report;
  const withStatus = (status: SourceReport["status"]): SourceReport[] =>
    sources.filter((source) => source.status === status);
  const [unchanged, queued, failed] = [withStatus("unchanged"), withStatus("queued"), withStatus("failed")];
  const lines = [
    ...sources.filter(({ status }) => status !== "unchanged" && status !== "queued").flatMap(sourceLines),
    ...(unchanged.length > 0 ? [`${count(unchanged.length, "source")} unchanged.`] : []),
    ...changeLines(report, dryRun),
    ...(usage.calls > 0 ? [`${usageText(usage)}.`] : []),
    ...warningLines(warnings),
    ...(queued.length > 0 ? [`${count(queued.length, "source")} left. Run the command again to go on.`] : []),
  ];
  // Programs look for a failure in one place, whether it stopped the batch or only one source.
  const error = report.error ?? failed[0]?.error;
  if (!error) return { json: [report], lines };
  const ending = report.error ? endingOf(error) : { exit: 1, error: `${count(failed.length, "source")} failed.` };
  return { json: [{ ...report, error }], lines, ...ending };
}

function sourceLines({ path, status, warnings, error }: SourceReport): string[] {
  const remarks = error ? [error.message, ...warnings] : warnings;
  return [`${status.padEnd(9)}  ${path}`, ...remarks.map((remark) => `           ${remark}`)];
}
