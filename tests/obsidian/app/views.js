// Views, and a note's editor: it holds LF and no byte order mark, and saves two seconds after a change.
import { Editor } from "./editor.js";
import { Component, debounce } from "./events.js";
import { MarkdownRenderer } from "./markdown.js";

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

export class MarkdownView extends FileView {
  mode = "source";
  #sourceEl = this.contentEl.createDiv("markdown-source-view");
  #readingEl = this.contentEl.createDiv("markdown-reading-view markdown-rendered");
  #rendered = new Component();
  editor = new Editor(this, this.#sourceEl);
  requestSave = debounce(() => this.save(), SAVE_DELAY, true);
  #saved = "";

  getViewType() {
    return "markdown";
  }
  getMode() {
    return this.mode;
  }

  /** As in the app: `{ mode: "preview" }` is Reading view, and `{ mode: "source", source: true }` is Source mode. */
  async setState({ mode, source = false }) {
    this.mode = mode;
    this.editor.setLivePreview(!source);
    await this.#render();
  }

  async onOpen() {
    this.editor.onChange = () => this.requestSave();
    this.registerEvent(this.app.vault.on("modify", (file) => file === this.file && this.#reload()));
    this.register(() => this.editor.cm.destroy());
    this.editor.open((this.#saved = await this.#read()));
    await this.#render();
  }

  async #render() {
    this.removeChild(this.#rendered);
    this.#rendered = this.addChild(new Component());
    this.#sourceEl.toggle(this.mode === "source");
    this.#readingEl.toggle(this.mode === "preview");
    this.#readingEl.empty();
    if (this.mode !== "preview") return;
    await MarkdownRenderer.render(this.app, this.editor.getValue(), this.#readingEl, this.file.path, this.#rendered);
  }

  async #read() {
    return (await this.app.vault.read(this.file).catch(() => this.#saved)).replace(/\r\n?/g, "\n");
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
    const text = await this.#read();
    if (text === this.#saved) return;
    if (this.editor.getValue() !== this.#saved)
      throw new Error(`${this.file.path} was written behind its unsaved editor.`);
    this.editor.setValue((this.#saved = text));
    await this.#render();
  }
}
