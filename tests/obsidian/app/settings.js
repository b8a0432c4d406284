// Settings rows, and the window that draws a tab from its definitions.
import * as controls from "./controls.js";
import { Modal } from "./popups.js";

export class Setting {
  constructor(parent) {
    this.settingEl = parent.createDiv("setting-item");
    this.infoEl = this.settingEl.createDiv("setting-item-info");
    this.nameEl = this.infoEl.createDiv("setting-item-name");
    this.descEl = this.infoEl.createDiv("setting-item-description");
    this.controlEl = this.settingEl.createDiv("setting-item-control");
  }
  #with(work) {
    work();
    return this;
  }
  setName(text) {
    return this.#with(() => this.nameEl.setText(text));
  }
  setDesc(text) {
    return this.#with(() => this.descEl.setText(text));
  }
  addText(callback) {
    return this.#with(() => callback(new controls.TextComponent(this.controlEl)));
  }
  addToggle(callback) {
    return this.#with(() => callback(new controls.ToggleComponent(this.controlEl)));
  }
  addDropdown(callback) {
    return this.#with(() => callback(new controls.DropdownComponent(this.controlEl)));
  }
  addButton(callback) {
    return this.#with(() => callback(new controls.ButtonComponent(this.controlEl)));
  }
  addExtraButton(callback) {
    return this.#with(() => callback(new controls.ExtraButtonComponent(this.controlEl)));
  }
}

export class PluginSettingTab {
  containerEl = createDiv("vertical-tab-content");
  #cleanups = [];

  constructor(app) {
    this.app = app;
  }

  update() {
    this.settingItems = this.getSettingDefinitions();
    if (!this.containerEl.isConnected) return;
    const { scrollTop } = this.containerEl;
    this.hide();
    for (const item of this.settingItems) this.#drawItem(this.containerEl, item);
    this.containerEl.scrollTop = scrollTop;
  }

  hide() {
    for (const cleanup of this.#cleanups.splice(0)) cleanup?.();
    this.containerEl.empty();
  }

  #drawItem(parent, item) {
    if ((typeof item.visible === "function" ? item.visible() : item.visible) === false) return;
    if (item.type === "group") {
      const group = parent.createDiv({ cls: "setting-group", attr: { "data-heading": item.heading ?? "" } });
      if (item.heading) group.createDiv({ cls: "setting-item-heading", text: item.heading });
      const items = group.createDiv("setting-items");
      for (const inner of item.items) this.#drawItem(items, inner);
      return;
    }
    if (item.type) throw new Error(`The stand-in draws no settings of type ${item.type}.`);
    const setting = new Setting(parent).setName(item.name).setDesc(item.desc ?? "");
    setting.settingEl.dataset.name = item.name;
    if (item.render) this.#cleanups.push(item.render(setting));
    if (item.action) setting.settingEl.onclick = () => item.action(setting.settingEl, 0);
    if (item.control) this.#drawControl(setting, item.control);
  }

  #drawControl({ controlEl, infoEl }, { type, key, options, placeholder, defaultValue, validate }) {
    const control = {
      toggle: () => new controls.ToggleComponent(controlEl),
      dropdown: () => new controls.DropdownComponent(controlEl).addOptions(options),
      secret: () => new controls.SecretComponent(this.app, controlEl),
      text: () => new controls.TextComponent(controlEl).setPlaceholder(placeholder ?? ""),
      textarea: () => new controls.TextAreaComponent(controlEl),
      folder: () => new controls.TextComponent(controlEl),
    }[type]();
    const errorEl = infoEl.createDiv("setting-item-error");
    const isValid = async (value) => {
      const refusal = await validate?.(value);
      errorEl.setText(refusal ?? "");
      return !refusal;
    };
    control.setValue(this.getControlValue(key) ?? defaultValue ?? "");
    control.onChange(async (value) => (await isValid(value)) && this.setControlValue(key, value));
    void isValid(control.getValue());
  }
}

/** The private `app.setting`. */
export class SettingsWindow extends Modal {
  tabs = new Map();
  #shown;

  openTabById(id) {
    this.modalEl.addClass("mod-settings");
    this.#shown = this.tabs.get(id);
    this.contentEl.replaceChildren(this.#shown.containerEl);
    this.#shown.update();
  }

  onClose() {
    this.#shown?.hide();
  }
}
