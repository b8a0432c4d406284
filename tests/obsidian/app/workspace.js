// Tabs in the middle and a sidebar on the right. On a phone the sidebar is a drawer over the tabs.
import { setIcon } from "./dom.js";
import { Events } from "./events.js";
import { EmptyView, FileView, MarkdownView } from "./views.js";

class Split {
  leaves = [];
  shown = null;

  constructor(parent, cls) {
    this.el = parent.createDiv(`workspace-split ${cls}`);
    this.tabsEl = this.el.createDiv("workspace-tab-header-container");
  }

  draw() {
    this.el.toggleClass("is-empty", this.leaves.length === 0);
    this.tabsEl.empty();
    for (const leaf of this.leaves) {
      leaf.el.toggle(leaf === this.shown);
      const tab = this.tabsEl.createDiv(`workspace-tab-header ${leaf === this.shown ? "is-active" : ""}`);
      setIcon(tab, leaf.view.getIcon());
      tab.createSpan({ text: leaf.view.getDisplayText() });
      tab.onclick = () => leaf.app.workspace.revealLeaf(leaf);
    }
  }
}

export class WorkspaceLeaf {
  isDeferred = false;

  constructor(app, split) {
    this.app = app;
    this.split = split;
    this.el = split.el.createDiv("workspace-leaf");
    this.el.addEventListener("mousedown", () => app.workspace.setActiveLeaf(this));
    this.view = new EmptyView(this);
    split.leaves.push(this);
  }

  async setViewState({ type, active, state }) {
    const create = this.app.workspace.viewTypes.get(type);
    if (!create) throw new Error(`No view of type ${type} is registered.`);
    await this.#show(create(this), active);
    if (state) await this.view.setState(state, {});
  }

  async openFile(file, { active = true, eState } = {}) {
    this.eState = eState;
    await this.#show(Object.assign(new (file.extension === "md" ? MarkdownView : FileView)(this), { file }), active);
  }

  async loadIfDeferred() {}

  detach() {
    const { split, app } = this;
    void this.#close();
    this.el.remove();
    split.leaves = split.leaves.filter((leaf) => leaf !== this);
    if (split.shown === this) split.shown = split.leaves.at(-1) ?? null;
    split.draw();
    if (app.workspace.activeLeaf === this) app.workspace.setActiveLeaf(app.workspace.rootSplit.shown);
    app.workspace.trigger("layout-change");
  }

  async #close() {
    const { view } = this;
    view.unload();
    await view.onClose();
  }

  async #show(view, active) {
    await this.#close();
    this.view = view;
    this.el.replaceChildren(view.containerEl);
    if (active) await this.app.workspace.revealLeaf(this);
    this.split.draw();
    view.load();
    await view.onOpen();
    this.app.workspace.trigger("layout-change");
  }
}

export class Workspace extends Events {
  layoutReady = false;
  activeLeaf = null;
  viewTypes = new Map();
  #app;
  #waiting = [];
  #lastFileView = null;

  constructor(app, parent) {
    super();
    this.#app = app;
    this.rootSplit = new Split(parent, "mod-root");
    this.rightSplit = new Split(parent, "mod-right-split is-empty");
    app.vault.on("delete", (file) => this.#leaves().forEach((leaf) => leaf.view.file === file && leaf.detach()));
  }

  get activeEditor() {
    return this.getActiveViewOfType(MarkdownView);
  }

  onLayoutReady(callback) {
    if (this.layoutReady) callback();
    else this.#waiting.push(callback);
  }

  requestSaveLayout() {}

  finishLayout() {
    this.layoutReady = true;
    for (const callback of this.#waiting.splice(0)) callback();
  }

  getActiveFile() {
    return this.#leaves().some((leaf) => leaf.view === this.#lastFileView) ? this.#lastFileView.file : null;
  }

  getActiveViewOfType(type) {
    return this.activeLeaf?.view instanceof type ? this.activeLeaf.view : null;
  }

  getLeavesOfType(type) {
    return this.#leaves().filter((leaf) => leaf.view.getViewType() === type);
  }

  /** A view that is not a file's cannot be navigated away from, so it gets a tab beside it. */
  getLeaf(fresh) {
    const { shown } = this.rootSplit;
    const reusable = shown?.view instanceof FileView || shown?.view instanceof EmptyView;
    return !fresh && reusable ? shown : new WorkspaceLeaf(this.#app, this.rootSplit);
  }

  getRightLeaf() {
    return new WorkspaceLeaf(this.#app, this.rightSplit);
  }

  async revealLeaf(leaf) {
    leaf.split.shown = leaf;
    leaf.split.draw();
    this.rightSplit.el.toggleClass("is-open", leaf.split === this.rightSplit);
    this.setActiveLeaf(leaf);
    leaf.view.onResize();
  }

  setActiveLeaf(leaf) {
    if (leaf?.view instanceof FileView && leaf.view !== this.#lastFileView) {
      this.#lastFileView = leaf.view;
      this.trigger("file-open", leaf.view.file);
    }
    if (leaf === this.activeLeaf) return;
    this.activeLeaf = leaf;
    this.trigger("active-leaf-change", leaf);
  }

  #leaves() {
    return [...this.rootSplit.leaves, ...this.rightSplit.leaves];
  }
}
