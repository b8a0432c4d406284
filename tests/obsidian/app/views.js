// Views, and a note's editor: it holds LF and no byte order mark, and saves two seconds after a change.
import { Component, debounce } from "./events.js";

const SAVE_DELAY = 2000;

export class View extends Component {
  constructor(leaf) {
    super();
    this.app = leaf.app;
    this.leaf = leaf;
    // The app asks before a subclass has set its fields.
    this.containerEl = createDiv({ cls: "workspace-leaf-content", attr: { "data-type": this.getViewType() } });
  }
  getIcon() {
    return "file";
  }
  getState() {
    return {};
  }
  async setState() {}
  async onOpen() {}
  async onClose() {}
  onResize() {}
}

export class ItemView extends View {
  constructor(leaf) {
    super(leaf);
    this.contentEl = this.containerEl.createDiv("view-content");
  }
}

export class EmptyView extends ItemView {
  getViewType() {
    return "empty";
  }
  getDisplayText() {
    return "New tab";
  }
}

export class FileView extends ItemView {
  file = null;
  getViewType() {
    return "file";
  }
  getDisplayText() {
    return this.file?.basename ?? "";
  }
}

class Editor {
  constructor(area) {
    this.area = area;
  }
  getValue() {
    return this.area.value;
  }
  hasFocus() {
    return document.activeElement === this.area;
  }
  focus() {
    this.area.focus();
  }
  getCursor() {
    return this.offsetToPos(this.area.selectionStart);
  }

  offsetToPos(offset) {
    const lines = this.area.value.slice(0, offset).split("\n");
    return { line: lines.length - 1, ch: lines.at(-1).length };
  }

  posToOffset({ line, ch }) {
    return this.area.value
      .split("\n")
      .slice(0, line)
      .reduce((offset, text) => offset + text.length + 1, ch);
  }

  /** Every position is one in the text before the transaction. */
  transaction({ changes }) {
    const ranges = changes.map(({ from, to = from, text }) => [text, this.posToOffset(from), this.posToOffset(to)]);
    for (const range of ranges.reverse()) this.area.setRangeText(...range, "preserve");
    this.area.dispatchEvent(new Event("input"));
  }
}

export class MarkdownView extends FileView {
  mode = "source";
  editor = new Editor(this.contentEl.createEl("textarea", { cls: "stand-in-editor", attr: { "aria-label": "Note" } }));
  requestSave = debounce(() => this.save(), SAVE_DELAY, true);
  #saved = "";

  getViewType() {
    return "markdown";
  }
  getMode() {
    return this.mode;
  }

  async onOpen() {
    this.editor.area.oninput = () => this.requestSave();
    this.registerEvent(this.app.vault.on("modify", (file) => file === this.file && this.#reload()));
    await this.#reload();
  }

  async onClose() {
    if (this.app.vault.getFileByPath(this.file.path)) await this.save();
    this.requestSave.cancel();
  }

  async save() {
    this.requestSave.cancel();
    if (this.editor.getValue() === this.#saved) return;
    this.#saved = this.editor.getValue();
    await this.app.vault.modify(this.file, this.#saved);
  }

  /** Where the app would merge an outside change with unsaved typing, this fails the test. */
  async #reload() {
    const text = (await this.app.vault.read(this.file).catch(() => this.#saved)).replace(/\r\n?/g, "\n");
    if (text === this.#saved) return;
    if (this.editor.getValue() !== this.#saved)
      throw new Error(`${this.file.path} was written behind its unsaved editor.`);
    this.editor.area.value = this.#saved = text;
  }
}
