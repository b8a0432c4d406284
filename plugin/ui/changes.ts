// Draws changes and the quotes behind them.
import type { App } from "obsidian";
import type { ChangeKind, DiffSpan, Evidence, FileChange } from "../../pkg/catena";
import { markersIn, trailerLines } from "../editor/layout";
import { t } from "../strings";
import { badge, disclosure, pagedList } from "./elements";
import { fileLink } from "./links";

/** With more files than this, their diffs start folded. */
const UNFOLDED = 3;

export function wordDiff(parent: HTMLElement, spans: DiffSpan[]): void {
  const paragraph = parent.createEl("p", { cls: "catena-diff", attr: { dir: "auto" } });
  for (const { kind, text } of spans) {
    if (kind === "kept") paragraph.appendText(text);
    // Most screen readers pass over <ins> and <del> in silence, so the style sheet speaks this label.
    else paragraph.createEl(kind === "added" ? "ins" : "del", { text, attr: { "data-label": t.common[kind] } });
  }
}

/** Each file with what would happen to it, and its diff. */
export function diffList(parent: HTMLElement, files: FileChange[], verbs: Record<ChangeKind, string>): void {
  pagedList(parent, files, (row, file) => {
    const details = disclosure(row, `${file.path} `, (inside) => unifiedDiff(inside, file.diff ?? ""));
    details.addClass("catena-file");
    badge(details.find("summary"), verbs[file.kind], file.kind === "deleted" ? "bad" : "plain");
    details.open = files.length <= UNFOLDED || (file === files[0] && file.kind === "created");
  }).addClass("mod-compact");
}

function unifiedDiff(parent: HTMLElement, diff: string): void {
  const block = parent.createDiv("catena-unified");
  for (const [at, hunk] of diff
    .trimEnd()
    .split(/^@@.*\n/m)
    .slice(1)
    .entries()) {
    if (at > 0) block.createEl("hr");
    const lines = hunk.split("\n").filter((line) => line !== "" && !line.startsWith("\\"));
    const { from, to } = trailerLines(lines.map((line) => line.slice(1)));
    drawLines(block, lines.slice(0, from));
    if (to > from) disclosure(block, t.page.trailer, (inside) => drawLines(inside, lines.slice(from, to)));
    drawLines(block, lines.slice(to));
  }
}

function drawLines(parent: HTMLElement, lines: string[]): void {
  for (const line of lines) {
    const el = parent.createEl(line.startsWith("+") ? "ins" : line.startsWith("-") ? "del" : "div");
    let at = 0;
    for (const { from, to } of markersIn(line)) {
      el.appendText(line.slice(at, from));
      el.createSpan({ text: line.slice(from, (at = to)), cls: "catena-marker" });
    }
    el.appendText(line.slice(at));
  }
}

/** `dated` also says when a source has no date, for where the dates decide. */
export function evidenceList(app: App, parent: HTMLElement, evidence: Evidence[], dated = false): void {
  const list = parent.createDiv("catena-evidence");
  for (const { source, location, title, date, quote } of evidence) {
    const figure = list.createEl("figure");
    figure.createEl("blockquote", { text: quote, attr: { dir: "auto" } });
    const caption = figure.createEl("figcaption");
    fileLink(app, caption, source, { text: title, location, quote });
    if (date || dated) caption.createSpan({ text: date ?? t.common.undated, cls: "catena-date" });
  }
}
