// Shows a source that Obsidian cannot open, such as a Word file or a mail, as the text that the wiki read from it.
import type { ViewStateResult } from "obsidian";
import type { SourceText } from "../../pkg/catena";
import { t } from "../strings";
import { button, hint, warning } from "../ui/elements";
import { nameOf } from "../ui/links";
import { SOURCE } from "./open";
import { loader, viewOf } from "./view";

/** A book is drawn this many blocks at a time, around the quote. */
const BLOCKS = 200;

export class SourceView extends viewOf(SOURCE) {
  override navigation = true;
  private shown = { path: "", quote: "" };
  private readonly stateEl = this.contentEl.createDiv();
  private readonly bodyEl = this.contentEl.createDiv("catena-column catena-source-text");
  private readonly refresh = loader(
    this.catena,
    this.stateEl,
    async () => this.catena.core.call("source_text", this.shown),
    (source) => this.draw(source),
  );

  override getDisplayText(): string {
    // Obsidian asks before the fields are set.
    return this.shown?.path ? nameOf(this.shown.path) : SOURCE.title;
  }

  override getState(): Record<string, unknown> {
    return this.shown;
  }

  override async setState(state: Partial<typeof this.shown> | null, result: ViewStateResult): Promise<void> {
    this.shown = { path: state?.path ?? "", quote: state?.quote ?? "" };
    result.history = true;
    this.bodyEl.empty();
    this.app.workspace.onLayoutReady(this.refresh);
    await super.setState(state, result);
  }

  private draw({ title, notes, blocks }: SourceText): void {
    const el = this.bodyEl;
    el.empty();
    el.createEl("h1", { text: title, attr: { dir: "auto" } });
    hint(el, t.page.viewer.help(this.shown.path));
    for (const note of notes) hint(el, note);
    const quoted = blocks.findIndex(({ passages }) => passages.some((passage) => passage.is_quoted));
    if (this.shown.quote && quoted < 0) warning(el, t.page.stale.changed);

    const drawRange = (from: number, to: number): HTMLElement => {
      const part = createDiv();
      const more = (start: number, end: number, left: number): void => {
        const { buttonEl } = button(part, t.common.showMore(left), () => buttonEl.replaceWith(drawRange(start, end)));
      };
      if (from > 0 && from <= first) more(Math.max(0, from - BLOCKS), from, from);
      for (let at = from; at < Math.min(to, blocks.length); at++) drawBlock(part, blocks, at);
      if (to < blocks.length && to > first) more(to, to + BLOCKS, blocks.length - to);
      return part;
    };
    const first = Math.max(0, quoted - BLOCKS / 2);
    el.append(drawRange(first, first + BLOCKS));
    el.querySelector("mark")?.scrollIntoView({ block: "center" });
  }
}

function drawBlock(parent: HTMLElement, blocks: SourceText["blocks"], at: number): void {
  const block = blocks[at];
  if (!block) return;
  if (block.place && block.place !== blocks[at - 1]?.place) parent.createEl("h2", { text: block.place });
  const el = parent.createEl(block.is_code ? "pre" : "p", { attr: { dir: "auto" } });
  if (block.depth > 0) {
    el.addClass("catena-source-item");
    el.setCssProps({ "--catena-depth": String(block.depth) });
    el.dataset.marker = block.marker;
  }
  for (const { text, is_quoted } of block.passages) {
    el.createEl(is_quoted ? "mark" : "span", { text });
    if (!block.is_code) el.appendText(" ");
  }
}
