// What floats above the workspace: notices, dialogs, suggestions and menus.
import { ButtonComponent } from "./controls.js";
import { setIcon } from "./dom.js";

/** The stand-in's own timers are not among those that a plugin could leak. */
const later = window.setTimeout.bind(window);

export class Notice {
  constructor(message, duration = 4500) {
    const stack = document.querySelector(".notice-container") ?? document.body.createDiv("notice-container");
    this.containerEl = stack.createDiv("notice");
    this.messageEl = this.containerEl.createDiv({ cls: "notice-message", text: message });
    this.containerEl.onclick = () => this.hide();
    if (duration > 0) later(() => this.hide(), duration);
  }
  setMessage(message) {
    this.messageEl.setText(message);
    return this;
  }
  hide() {
    this.containerEl.remove();
  }
}

export class Scope {
  handlers = [];
  register(modifiers, key, callback) {
    this.handlers.push({ modifiers, key, callback });
  }
  handle(event) {
    const held = { Mod: event.ctrlKey || event.metaKey, Shift: event.shiftKey, Alt: event.altKey };
    const fits = (modifiers) =>
      !modifiers || Object.entries(held).every(([name, on]) => on === modifiers.includes(name));
    const handler = this.handlers.find(({ modifiers, key }) => key === event.key && fits(modifiers));
    if (handler?.callback(event) === false) event.preventDefault();
  }
}

export class Modal {
  scope = new Scope();
  #onKey = (event) => this.containerEl === document.body.findAll(".modal-container").at(-1) && this.scope.handle(event);
  #onClosed;
  #focusBefore;

  constructor(app) {
    this.app = app;
    this.containerEl = createDiv("modal-container");
    this.containerEl.createDiv("modal-bg").onclick = () => this.close();
    this.modalEl = this.containerEl.createDiv({ cls: "modal", attr: { role: "dialog" } });
    const close = this.modalEl.createDiv("modal-close-button");
    setIcon(close, "x");
    close.onclick = () => this.close();
    this.titleEl = this.modalEl.createDiv("modal-title");
    this.contentEl = this.modalEl.createDiv("modal-content");
    this.scope.register([], "Escape", () => this.close());
  }

  open() {
    this.#focusBefore = document.activeElement;
    document.body.append(this.containerEl);
    document.addEventListener("keydown", this.#onKey);
    void this.onOpen();
    (this.modalEl.find("[autofocus]") ?? this.modalEl.find("input, textarea, button"))?.focus();
  }

  close() {
    if (!this.containerEl.isConnected) return;
    this.containerEl.remove();
    document.removeEventListener("keydown", this.#onKey);
    this.#focusBefore?.focus();
    this.onClose();
    this.#onClosed?.();
  }

  onOpen() {}
  onClose() {}
  setTitle(title) {
    this.titleEl.setText(title);
    return this;
  }
  setCloseCallback(callback) {
    this.#onClosed = callback;
    return this;
  }
}

export class ConfirmationModal extends Modal {
  buttonContainerEl = this.modalEl.createDiv("modal-button-container");

  addClass(name) {
    this.modalEl.addClass(name);
    return this;
  }

  /** A button closes the dialog unless its handler returns something truthy. */
  addButton(callback) {
    const button = new ButtonComponent(this.buttonContainerEl);
    let handler;
    button.onClick(async (event) => (await handler?.(event)) || this.close());
    button.onClick = (given) => button.then(() => (handler = given));
    button.setInitialFocus = () => button.then(() => (button.el.autofocus = true));
    callback(button);
    return this;
  }

  addCancelButton(text = "Cancel") {
    return this.addButton((button) => button.setButtonText(text));
  }
}

/** Draws suggestions, and lets the arrows, Enter and a click choose one. */
class Chooser {
  values = [];
  selected = 0;

  constructor(owner, el, input) {
    Object.assign(this, { owner, el });
    input.addEventListener("keydown", (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!el.isConnected || this.values.length === 0 || (!step && event.key !== "Enter")) return;
      event.preventDefault();
      if (step) this.select((this.selected + step + this.values.length) % this.values.length);
      else if (!event.ctrlKey && !event.metaKey) owner.selectSuggestion(this.values[this.selected], event);
    });
    el.onmousedown = (event) => event.preventDefault();
  }

  show(values) {
    this.values = values.slice(0, this.owner.limit);
    this.el.empty();
    for (const value of this.values) {
      const item = this.el.createDiv("suggestion-item");
      this.owner.renderSuggestion(value, item);
      item.onclick = (event) => this.owner.selectSuggestion(value, event);
    }
    this.select(0);
  }

  select(index) {
    this.selected = index;
    [...this.el.children].forEach((item, at) => item.toggleClass("is-selected", at === index));
  }
}

/** As in the app, answers that arrive out of order are drawn out of order. */
export class SuggestModal extends Modal {
  limit = 100;
  emptyStateText = "No results found.";

  constructor(app) {
    super(app);
    this.modalEl.className = "prompt";
    this.modalEl.empty();
    this.inputEl = this.modalEl.createEl("input", { type: "text", cls: "prompt-input" });
    this.resultContainerEl = this.modalEl.createDiv("prompt-results");
    const chooser = new Chooser(this, this.resultContainerEl, this.inputEl);
    this.selectActiveSuggestion = (event) =>
      chooser.values.length > 0 && this.selectSuggestion(chooser.values[chooser.selected], event);
    this.inputEl.oninput = async () => {
      chooser.show(await this.getSuggestions(this.inputEl.value));
      if (chooser.values.length === 0) this.onNoSuggestion();
    };
  }

  onOpen() {
    return this.inputEl.oninput();
  }
  onNoSuggestion() {
    this.resultContainerEl.createDiv({ cls: "suggestion-empty", text: this.emptyStateText });
  }
  setPlaceholder(text) {
    this.inputEl.placeholder = text;
  }

  setInstructions(instructions) {
    const bar = this.modalEl.createDiv("prompt-instructions");
    for (const { command, purpose } of instructions)
      bar.createDiv({}, (el) => el.append(createEl("b", { text: command }), ` ${purpose}`));
  }

  selectSuggestion(value, event) {
    this.close();
    this.onChooseSuggestion(value, event);
  }
}

export class AbstractInputSuggest {
  limit = 100;
  #el = createDiv("suggestion-container");
  #selected;

  constructor(app, input) {
    this.app = app;
    const chooser = new Chooser(this, this.#el, input);
    const suggest = async () => {
      chooser.show(await this.getSuggestions(input.value));
      if (chooser.values.length === 0 || document.activeElement !== input) return this.close();
      const { bottom, right } = input.getBoundingClientRect();
      this.#el.setCssProps({ top: `${bottom + 4}px`, right: `${innerWidth - right}px` });
      document.body.append(this.#el);
    };
    input.addEventListener("input", suggest);
    input.addEventListener("focus", suggest);
    input.addEventListener("blur", () => this.close());
  }

  close() {
    this.#el.remove();
  }
  selectSuggestion(value, event) {
    this.#selected?.(value, event);
  }
  onSelect(callback) {
    this.#selected = callback;
    return this;
  }
}

export class Menu {
  el = createDiv("menu");

  addItem(callback) {
    const el = this.el.createDiv({ cls: "menu-item", attr: { role: "menuitem" } });
    const [icon, title] = [el.createSpan(), el.createSpan()];
    const chain = (change) => (value) => (change(value), item);
    const item = {
      setTitle: chain((text) => title.setText(text)),
      setIcon: chain((name) => setIcon(icon, name)),
      setSection: chain(() => {}),
      onClick: chain((handler) => (el.onclick = (event) => (this.el.remove(), handler(event)))),
    };
    callback(item);
    return this;
  }
}
