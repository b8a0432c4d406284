// Draws changes and the quotes behind them.
import type { App } from "obsidian";
import type { DiffSpan, Evidence } from "../../pkg/catena";
import { t } from "../strings";
import { fileLink } from "./links";

export function wordDiff(parent: HTMLElement, spans: DiffSpan[]): void {
  const paragraph = parent.createEl("p", { cls: "catena-diff", attr: { dir: "auto" } });
  for (const { kind, text } of spans) {
    if (kind === "kept") paragraph.appendText(text);
    // Most screen readers pass over <ins> and <del> in silence, so the style sheet speaks this label.
    else paragraph.createEl(kind === "added" ? "ins" : "del", { text, attr: { "data-label": t.common[kind] } });
  }
}

export function unifiedDiff(parent: HTMLElement, diff: string): void {
  const block = parent.createDiv("catena-unified");
  const lines = diff.trimEnd().split("\n");
  for (const line of lines.slice(lines.findIndex((first) => first.startsWith("@@")) + 1)) {
    if (line.startsWith("@@")) block.createEl("hr");
    else if (!line.startsWith("\\")) {
      block.createEl(line.startsWith("+") ? "ins" : line.startsWith("-") ? "del" : "div", { text: line });
    }
  }
}

/** `dated` also says when a source has no date, for where the dates decide. */
export function evidenceList(app: App, parent: HTMLElement, evidence: Evidence[], dated = false): void {
  const list = parent.createDiv("catena-evidence");
  for (const { source, location, title, date, quote } of evidence) {
    const figure = list.createEl("figure");
    figure.createEl("blockquote", { text: quote, attr: { dir: "auto" } });
    const caption = figure.createEl("figcaption");
    fileLink(app, caption, source, { text: title, location });
    if (date || dated) caption.createSpan({ text: date ?? t.common.undated, cls: "catena-date" });
  }
}
