// What an operation did, in a line for a notice and in full for the home view.
import type { App } from "obsidian";
import type { ChangeKind, CoreError, FileChange, SourceOutcome, SourceState } from "../../pkg/catena";
import type { Catena } from "../catena";
import type { Summary } from "../jobs/jobs";
import { t } from "../strings";
import { errorText } from "../strings/from-core";
import { badge, disclosure, hint, pagedList, warning, type Tone } from "./elements";
import { drawError } from "./failure";
import { fileLink } from "./links";

/** A longer list is folded, so that it does not bury what comes after it. */
const UNFOLDED = 12;

const TONES: Partial<Record<SourceState | SourceOutcome, Tone>> = {
  new: "accent",
  changed: "accent",
  renamed: "accent",
  compiled: "good",
  draft: "warning",
  partial: "warning",
  missing: "bad",
  unreadable: "bad",
  failed: "bad",
};

export function stateBadge(parent: HTMLElement, state: SourceState | SourceOutcome): void {
  badge(parent, t.states[state], TONES[state]);
}

/** What stopped the operation or, where it had one source, that source. */
export function mainError({ error, sources = [] }: Summary): CoreError | undefined {
  return error ?? (sources.length === 1 ? sources[0]?.error : undefined);
}

export function headline(summary: Summary): string {
  const { files = [], sources = [] } = summary;
  const changes = (["created", "updated", "deleted"] as const)
    .map((kind): [ChangeKind, number] => [kind, files.filter((file) => file.kind === kind).length])
    .filter(([, count]) => count > 0)
    .map(([kind, count], at) => t.summary.files(kind, count, at === 0));
  const outcomes: Partial<Record<SourceOutcome, string>> = t.summary.outcomes;
  const failed = sources.filter((source) => source.status === "failed").length;
  const [only] = sources.length === 1 ? sources : [];
  return [
    files.length > 0 ? `${changes.join(", ")}.` : !mainError(summary) && t.summary.nothing,
    only ? outcomes[only.status] : failed > 0 && t.summary.failed(failed),
  ]
    .filter(Boolean)
    .join(" ");
}

export function drawSummary(catena: Catena, parent: HTMLElement, summary: Summary): void {
  const { files = [], sources = [], warnings = [], usage } = summary;
  const error = mainError(summary);
  parent.createDiv({ text: summary.title, cls: "catena-strong" });
  if (error) drawError(catena, parent, error, summary.isAboutTheWeb);
  const spent = usage?.calls ? t.summary.usage(usage.calls, usage.input_tokens, usage.output_tokens, usage.cost) : "";
  hint(parent, `${headline(summary)} ${spent}`.trim());
  for (const text of warnings) warning(parent, text);

  const remarks = sources.map((source) => ({
    ...source,
    lines: [
      ...(source.error && source.error.message !== error?.message ? [errorText(source.error)] : []),
      ...source.warnings,
    ],
  }));
  const notable = remarks.filter((source) => source.lines.length > 0);
  pagedList(
    notable.length > UNFOLDED / 2 ? disclosure(parent, t.summary.remarked(notable.length)) : parent,
    notable,
    (row, source) => {
      const head = row.createDiv("catena-row");
      fileLink(catena.app, head, source.path);
      stateBadge(head, source.status);
      for (const line of source.lines) hint(row, line);
    },
  );
  fileList(catena.app, files.length > UNFOLDED ? disclosure(parent, t.common.files(files.length)) : parent, files);
}

/** The index and the log change every time and lie at the top of the wiki. The pages in its folders are the news. */
export function pagesFirst(files: FileChange[]): FileChange[] {
  const depth = ({ path }: FileChange): number => path.split("/").length;
  return [...files].sort((one, other) => depth(other) - depth(one));
}

export function fileList(app: App, parent: HTMLElement, files: FileChange[]): void {
  pagedList(parent, pagesFirst(files), (row, file) => {
    row.addClass("catena-row");
    fileLink(app, row, file.path);
    badge(row, t.kinds[file.kind], file.kind === "created" ? "good" : "plain");
  }).addClass("mod-compact");
}
