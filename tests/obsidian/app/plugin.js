// The base class of plugins. Whatever one adds is taken away when it unloads.
import { iconNamed, setIcon } from "./dom.js";
import { Component } from "./events.js";

export class Plugin extends Component {
  constructor(app, manifest) {
    super();
    this.app = app;
    this.manifest = manifest;
  }

  addRibbonIcon(icon, title, callback) {
    const el = document
      .querySelector(".workspace-ribbon")
      .createDiv({ cls: "clickable-icon", attr: { "aria-label": title } });
    setIcon(el, icon);
    el.onclick = callback;
    this.register(() => el.remove());
    return el;
  }

  addStatusBarItem() {
    const el = document.querySelector(".status-bar").createDiv("status-bar-item");
    this.register(() => el.remove());
    return el;
  }

  addCommand(command) {
    if (command.icon) iconNamed(command.icon);
    this.#enter(this.app.commands, command.id, command);
    return command;
  }

  registerCliHandler(command, description, flags, handler) {
    if (document.body.hasClass("is-mobile")) throw new Error("A phone has no command line.");
    if (command.split(":")[0] !== this.manifest.id) throw new Error(`${command} lacks the plugin's id.`);
    this.#enter(this.app.cliHandlers, command, { description, flags, handler });
  }

  addSettingTab(tab) {
    this.#enter(this.app.setting.tabs, this.manifest.id, tab);
    tab.update();
  }

  registerView(type, create) {
    const { workspace } = this.app;
    this.#enter(workspace.viewTypes, type, create);
    this.register(() => workspace.getLeavesOfType(type).forEach((leaf) => leaf.detach()));
  }

  registerEditorExtension(extension) {
    const { editorExtensions, workspace } = this.app;
    const reconfigure = () => workspace.getLeavesOfType("markdown").forEach(({ view }) => view.editor.reconfigure());
    editorExtensions.add(extension);
    reconfigure();
    this.register(() => (editorExtensions.delete(extension), reconfigure()));
  }

  registerMarkdownPostProcessor(process) {
    this.app.postProcessors.push(process);
    this.register(() => this.app.postProcessors.splice(this.app.postProcessors.indexOf(process), 1));
  }

  async loadData() {
    const { adapter } = this.app.vault;
    if (!(await adapter.exists(this.#dataPath))) return null;
    return adapter
      .read(this.#dataPath)
      .then(JSON.parse)
      .catch(() => undefined);
  }

  async saveData(data) {
    await this.app.vault.adapter.write(this.#dataPath, JSON.stringify(data, null, 2)).catch(() => {});
  }

  get #dataPath() {
    return `${this.manifest.dir}/data.json`;
  }

  #enter(table, key, value) {
    if (table.has(key)) throw new Error(`${key} is registered twice.`);
    table.set(key, value);
    this.register(() => table.delete(key));
  }
}
