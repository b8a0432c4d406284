// A note's editor on real CodeMirror 6, with an imitation of Live Preview. As in the app, footnote labels and comments
// show as typed, and a table or a callout is rendered apart from its note until the cursor enters it.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { markdown, markdownLanguage } from "@codemirror/lang-markdown";
import { ensureSyntaxTree } from "@codemirror/language";
import { Compartment, EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, WidgetType, keymap } from "@codemirror/view";
import { Component } from "./events.js";
import { MarkdownRenderer, PROPERTIES } from "./markdown.js";

const setLivePreview = StateEffect.define();
export const editorInfoField = StateField.define({ create: () => null, update: (view) => view });
export const editorLivePreviewField = StateField.define({
  create: () => true,
  update: (isOn, { effects }) => effects.find((effect) => effect.is(setLivePreview))?.value ?? isOn,
});

const CLASSES = {
  Emphasis: "cm-em",
  StrongEmphasis: "cm-strong",
  Strikethrough: "cm-strikethrough",
  InlineCode: "cm-inline-code",
};
const HIDDEN = ["HeaderMark", "EmphasisMark", "StrikethroughMark", "CodeMark"];
/** What the app's Markdown has and CommonMark lacks, within a line. */
const INLINE = /\[\[[^\]]+\]\]|\$[^$\n]+\$/g;

class Rendered extends WidgetType {
  constructor(note, text, isBlock) {
    super();
    Object.assign(this, { note, text, isBlock });
  }
  eq(other) {
    return other.text === this.text;
  }
  toDOM() {
    const el = createEl(
      this.isBlock ? "div" : "span",
      `markdown-rendered ${this.isBlock ? "cm-embed-block" : "cm-embed-inline"}`,
    );
    el.component = new Component();
    el.component.load();
    void MarkdownRenderer.render(this.note.app, this.text, el, this.note.file.path, el.component);
    return el;
  }
  destroy(el) {
    el.component.unload();
  }
  ignoreEvent() {
    return false;
  }
}

function livePreview(state) {
  if (!state.field(editorLivePreviewField)) return Decoration.none;
  const [note, text, ranges] = [state.field(editorInfoField), state.doc.toString(), []];
  const hasCursor = ({ from, to }) => state.selection.ranges.some((range) => range.from <= to && from <= range.to);
  const render = (from, to, block, shown = text.slice(from, to)) => {
    if (hasCursor({ from, to })) return;
    ranges.push(Decoration.replace({ widget: new Rendered(note, shown, block), block }).range(from, to));
  };
  const body = PROPERTIES.exec(text)?.[0].length ?? 0;
  if (body > 0) ranges.push(Decoration.replace({ block: true }).range(0, body - 1));

  ensureSyntaxTree(state, text.length, 5000).iterate({
    enter({ name, from, to, node }) {
      if (from < body && name !== "Document") return false;
      const source = text.slice(from, to);
      const isEmbed = ["Table", "FencedCode"].includes(name) || /^(> \[!|\$\$)/.test(name === "Document" ? "" : source);
      if (isEmbed && !hasCursor({ from, to })) {
        const start = state.doc.lineAt(from).from;
        render(start, to, true, text.slice(start, to));
        return false;
      }
      if (name.startsWith("ATXHeading"))
        ranges.push(Decoration.line({ class: `HyperMD-header-${name.at(-1)}` }).range(from));
      if (name === "CommentBlock") ranges.push(Decoration.mark({ class: "cm-comment" }).range(from, to));
      if (name === "ListMark" && source === "-") ranges.push(Decoration.mark({ class: "list-bullet" }).range(from, to));
      if (CLASSES[name]) ranges.push(Decoration.mark({ class: CLASSES[name] }).range(from, to));
      if (HIDDEN.includes(name) && !hasCursor(node.parent)) {
        ranges.push(Decoration.replace({}).range(from, name === "HeaderMark" ? Math.min(to + 1, node.parent.to) : to));
      }
      if (name === "Paragraph") {
        for (const { index, 0: found } of source.matchAll(INLINE))
          render(from + index, from + index + found.length, false);
      }
    },
  });
  return Decoration.set(ranges, true);
}

/** The app's `Editor`. `onChange` is called for every change but that of `setValue`. */
export class Editor {
  #plugins = new Compartment();

  constructor(note, parent) {
    this.note = note;
    this.cm = new EditorView({ parent });
  }

  /** Starts afresh with a file's text. */
  open(doc) {
    const extensions = [
      editorInfoField.init(() => this.note),
      editorLivePreviewField,
      history(),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      markdown({ base: markdownLanguage }),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Note" }),
      EditorView.decorations.compute(["doc", "selection", editorLivePreviewField], livePreview),
      EditorView.updateListener.of(({ transactions }) => {
        if (transactions.some((change) => change.docChanged && !change.isUserEvent("set"))) this.onChange?.();
      }),
      this.#plugins.of([...this.note.app.editorExtensions]),
    ];
    this.cm.setState(EditorState.create({ doc, extensions }));
  }

  /** After a plugin has added or removed an extension. */
  reconfigure() {
    this.cm.dispatch({ effects: this.#plugins.reconfigure([...this.note.app.editorExtensions]) });
  }
  setLivePreview(isOn) {
    this.cm.dispatch({ effects: setLivePreview.of(isOn) });
  }

  getValue() {
    return this.cm.state.doc.toString();
  }
  setValue(insert) {
    this.cm.dispatch({ changes: { from: 0, to: this.cm.state.doc.length, insert }, userEvent: "set" });
  }
  hasFocus() {
    return this.cm.hasFocus;
  }
  focus() {
    this.cm.focus();
  }
  getLine(line) {
    return this.cm.state.doc.line(line + 1).text;
  }
  getSelection() {
    const { from, to } = this.cm.state.selection.main;
    return this.cm.state.sliceDoc(from, to);
  }
  getCursor() {
    return this.offsetToPos(this.cm.state.selection.main.head);
  }
  setCursor(position) {
    this.cm.dispatch({ selection: { anchor: this.posToOffset(position) }, scrollIntoView: true });
  }
  offsetToPos(offset) {
    const line = this.cm.state.doc.lineAt(offset);
    return { line: line.number - 1, ch: offset - line.from };
  }
  posToOffset({ line, ch }) {
    return this.cm.state.doc.line(line + 1).from + ch;
  }

  /** Every position is one in the text before the transaction. */
  transaction({ changes }) {
    const offsets = ({ from, to = from, text }) => ({
      from: this.posToOffset(from),
      to: this.posToOffset(to),
      insert: text,
    });
    this.cm.dispatch({ changes: changes.map(offsets) });
  }
}
