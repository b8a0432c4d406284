// Obsidian's controls, with the elements and classes that it gives them.
import { setIcon, setTooltip } from "./dom.js";

class Control {
  setDisabled(disabled) {
    this.disabled = disabled;
    this.el.disabled = disabled;
    return this;
  }
  setTooltip(text) {
    return this.then(() => setTooltip(this.el, text));
  }
  then(callback) {
    callback(this);
    return this;
  }
}

class Clickable extends Control {
  setIcon(name) {
    return this.then(() => setIcon(this.el, name));
  }
  onClick(callback) {
    return this.then(() => (this.el.onclick = (event) => void callback(event)));
  }
}

export class ButtonComponent extends Clickable {
  constructor(parent) {
    super();
    this.el = this.buttonEl = parent.createEl("button");
  }
  setButtonText(text) {
    return this.then(() => this.el.setText(text));
  }
  setClass(name) {
    return this.then(() => this.el.addClass(name));
  }
  setCta() {
    return this.setClass("mod-cta");
  }
  setDestructive() {
    return this.setClass("mod-destructive");
  }
}

export class ExtraButtonComponent extends Clickable {
  constructor(parent) {
    super();
    this.el = this.extraSettingsEl = parent.createDiv({ cls: "clickable-icon", attr: { tabindex: 0 } });
  }
}

class Field extends Control {
  constructor(el, event = "input") {
    super();
    this.el = this.inputEl = el;
    el.addEventListener(event, () => this.changed?.(this.getValue()));
  }
  getValue() {
    return this.el.value;
  }
  setValue(value) {
    return this.then(() => (this.el.value = value));
  }
  setPlaceholder(text) {
    return this.then(() => (this.el.placeholder = text));
  }
  onChange(callback) {
    return this.then(() => (this.changed = callback));
  }
}

export class TextComponent extends Field {
  constructor(parent) {
    super(parent.createEl("input", { type: "text", attr: { spellcheck: false } }));
  }
}

export class TextAreaComponent extends Field {
  constructor(parent) {
    super(parent.createEl("textarea"));
  }
}

export class SearchComponent extends Field {
  constructor(parent) {
    super(parent.createDiv("search-input-container").createEl("input", { type: "search" }));
  }
}

export class DropdownComponent extends Field {
  constructor(parent) {
    super(parent.createEl("select", "dropdown"), "change");
    this.selectEl = this.el;
  }
  addOption(value, text) {
    return this.then(() => this.el.createEl("option", { value, text }));
  }
  addOptions(options) {
    return this.then(() => Object.entries(options).forEach((option) => this.addOption(...option)));
  }
}

export class ToggleComponent extends Field {
  constructor(parent) {
    super(parent.createEl("input", { type: "checkbox", cls: "checkbox-container" }), "change");
    this.toggleEl = this.el;
  }
  getValue() {
    return this.el.checked;
  }
  setValue(on) {
    return this.then(() => (this.el.checked = on));
  }
}

/** The app opens a dialog to pick or add a secret. Either way, the value is the secret's name. */
export class SecretComponent extends DropdownComponent {
  constructor(app, parent) {
    super(parent);
    this.addOption("", "Link…");
    for (const name of app.secretStorage.listSecrets()) this.addOption(name, name);
  }
}

export class ProgressBarComponent {
  constructor(parent) {
    this.lineEl = parent.createDiv("setting-progress-bar").createDiv("setting-progress-bar-inner");
  }
  setValue(percent) {
    this.lineEl.style.width = `${percent}%`;
    return this;
  }
}
