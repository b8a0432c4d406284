// A page in Live Preview: citations as small numbers, their definitions and the trailer folded, and a look for inferences
// and stale claims. It only draws. Whatever the cursor is in shows as it is written, so nothing is edited unseen.
import { Prec, StateEffect, StateField, type EditorState, type Extension, type Range } from "@codemirror/state";
import { Decoration, EditorView, ViewPlugin, WidgetType, type DecorationSet } from "@codemirror/view";
import { editorInfoField, editorLivePreviewField, setIcon } from "obsidian";
import { t } from "../strings";
import { isStale, labelMark, type CitationMarks } from "./citation-mark";
import type { Citations } from "./citations";
import { lastSentenceStart, layoutOf, mayBePage, NO_LAYOUT, type Marker, type PageLayout, type Span } from "./layout";

/** An emphasised word in brackets, at the end of the text before a marker. */
const INFERENCE_MARK = /([*_])\((\p{L}+)\)\1$/u;
/** What a line has before its words: indentation, a callout's bars, a bullet or a number. */
const LINE_PREFIX = /^[\s>]*(?:(?:[-*+]|\d+[.)])\s+)?/;

const unfold = StateEffect.define<boolean>();
const redraw = StateEffect.define<null>();

const layoutField = StateField.define<PageLayout>({
  create: ({ doc }) => layoutOf(doc.toString()),
  update(layout, { docChanged, changes, newDoc }) {
    if (!docChanged) return layout;
    // Typing in any other note costs a look at the lines that changed.
    let isPage = layout !== NO_LAYOUT;
    changes.iterChangedRanges((_from, _to, from, to) => {
      isPage ||= mayBePage(newDoc.sliceString(newDoc.lineAt(from).from, newDoc.lineAt(to).to));
    });
    return isPage ? layoutOf(newDoc.toString()) : layout;
  },
});

const unfoldedField = StateField.define<boolean>({
  create: () => false,
  update: (isUnfolded, { effects }) => effects.find((effect) => effect.is(unfold))?.value ?? isUnfolded,
});

interface Drawn {
  all: DecorationSet;
  /** The cursor steps over a number as over one letter. */
  numbers: DecorationSet;
}

export function livePreview(citations: Citations, marks: CitationMarks): Extension {
  const drawnField = StateField.define<Drawn>({
    create: (state) => draw(state, citations, marks),
    update: (_, { state }) => draw(state, citations, marks),
    provide: (field) => [
      // Ahead of Obsidian's own look for a footnote's marker.
      Prec.highest(EditorView.decorations.from(field, ({ all }) => all)),
      EditorView.atomicRanges.from(
        field,
        ({ numbers }) =>
          () =>
            numbers,
      ),
    ],
  });
  const followsCore = ViewPlugin.define((view) => ({
    destroy: citations.changed.on((path) => {
      const isOurs = path === undefined || path === pathOf(view.state);
      if (isOurs && view.state.field(layoutField) !== NO_LAYOUT) view.dispatch({ effects: redraw.of(null) });
    }),
  }));
  return [layoutField, unfoldedField, drawnField, followsCore];
}

function pathOf(state: EditorState): string | undefined {
  return state.field(editorInfoField, false)?.file?.path;
}

function draw(state: EditorState, citations: Citations, marks: CitationMarks): Drawn {
  const [layout, path] = [state.field(layoutField), pathOf(state)];
  if (layout === NO_LAYOUT || path === undefined || !state.field(editorLivePreviewField, false)) {
    return { all: Decoration.none, numbers: Decoration.none };
  }
  const known = citations.of(path);
  const ends = state.selection.ranges.flatMap(({ from, to }) => [from, to]);
  const numbers: Range<Decoration>[] = [];
  const looks: Range<Decoration>[] = [];

  for (const { claim, markers } of claimsOf(state, layout.markers)) {
    for (const { from, to, label } of markers) {
      if (ends.some((at) => from < at && at < to)) continue;
      const widget = new NumberWidget(marks, path, label, layout.numbers.get(label) ?? 0, isStale(known.get(label)));
      numbers.push(Decoration.replace({ widget }).range(from, to));
    }
    const text = state.sliceDoc(claim.from, claim.to);
    const [mark = "", , word = ""] = INFERENCE_MARK.exec(text) ?? [];
    const isInferred = citations.inferenceWords.has(word.toLowerCase());
    if (isInferred) {
      looks.push(Decoration.mark({ class: "catena-inference" }).range(claim.to - mark.length + 1, claim.to - 1));
    }
    const words = (isInferred ? text.slice(0, -mark.length) : text).trimEnd();
    if (words.trim() && markers.some(({ label }) => isStale(known.get(label)))) {
      const from = claim.from + lastSentenceStart(words);
      looks.push(Decoration.mark({ class: "catena-stale" }).range(from, claim.from + words.length));
    }
  }
  const all = [...numbers, ...looks, ...folds(state, layout, ends)];
  return { all: Decoration.set(all, true), numbers: Decoration.set(numbers) };
}

/** Each run of markers, with the text between it and the run before, or the start of its line. */
function claimsOf(state: EditorState, markers: Marker[]): { claim: Span; markers: Marker[] }[] {
  const claims: { claim: Span; markers: Marker[] }[] = [];
  let previous = -1;
  for (const marker of markers) {
    if (marker.from === previous) {
      claims[claims.length - 1]?.markers.push(marker);
    } else {
      const line = state.doc.lineAt(marker.from);
      const start = line.from + (LINE_PREFIX.exec(line.text)?.[0].length ?? 0);
      claims.push({ claim: { from: Math.max(start, previous), to: marker.from }, markers: [marker] });
    }
    previous = marker.to;
  }
  return claims;
}

function folds(state: EditorState, { definitions, trailers }: PageLayout, ends: number[]): Range<Decoration>[] {
  const hasCursor = ({ from, to }: Span): boolean => ends.some((at) => from <= at && at <= to);
  const ranges: Range<Decoration>[] = [];
  for (const run of definitions) {
    const isOpen = state.field(unfoldedField) || hasCursor(run);
    const widget = new FoldWidget("definitions", t.page.quotes(run.count), isOpen);
    if (isOpen) ranges.push(Decoration.widget({ widget, block: true, side: -1 }).range(run.from));
    else ranges.push(Decoration.replace({ widget, block: true }).range(run.from, run.to));
  }
  for (const trailer of trailers.filter((trailer) => !hasCursor(trailer))) {
    const widget = new FoldWidget("trailer", t.page.trailer, false);
    ranges.push(Decoration.replace({ widget, block: true }).range(trailer.from, trailer.to));
  }
  return ranges;
}

class NumberWidget extends WidgetType {
  constructor(
    private readonly marks: CitationMarks,
    private readonly path: string,
    private readonly label: string,
    private readonly number: number,
    private readonly isStale: boolean,
  ) {
    super();
  }

  override eq({ path, label, number, isStale }: NumberWidget): boolean {
    return path === this.path && label === this.label && number === this.number && isStale === this.isStale;
  }

  toDOM(): HTMLElement {
    const mark = this.marks.create(this.path, this.label);
    labelMark(mark, this.number, this.isStale);
    return mark;
  }
}

class FoldWidget extends WidgetType {
  constructor(
    private readonly kind: "definitions" | "trailer",
    private readonly text: string,
    private readonly isOpen: boolean,
  ) {
    super();
  }

  override eq({ kind, text, isOpen }: FoldWidget): boolean {
    return kind === this.kind && text === this.text && isOpen === this.isOpen;
  }

  toDOM(view: EditorView): HTMLElement {
    const row = createDiv({ cls: ["catena-fold", `mod-${this.kind}`] });
    const toggle = row.createEl("button", { cls: "clickable-icon", attr: { "aria-expanded": String(this.isOpen) } });
    setIcon(toggle, this.isOpen ? "chevron-down" : "chevron-right");
    toggle.createSpan({ text: this.text });
    toggle.addEventListener("click", () => this.toggle(view, view.posAtDOM(row)));
    return row;
  }

  private toggle(view: EditorView, at: number): void {
    // The trailer is for the compiler, so it is open only while the cursor is in it.
    if (this.kind === "trailer") view.dispatch({ selection: { anchor: at } });
    else if (!this.isOpen) view.dispatch({ effects: unfold.of(true) });
    else view.dispatch({ effects: unfold.of(false), selection: { anchor: Math.max(0, at - 1) } });
    if (this.kind === "trailer") view.focus();
  }
}
