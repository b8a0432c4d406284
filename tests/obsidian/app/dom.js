// The helpers that Obsidian adds to the DOM, and its icons.
import { createElement, icons } from "lucide";

function make(tag, info, callback, parent) {
  const el = document.createElement(tag);
  const { cls, text, attr, prepend, ...rest } = typeof info === "string" ? { cls: info } : (info ?? {});
  if (cls) el.className = Array.isArray(cls) ? cls.join(" ") : cls;
  if (text !== undefined) el.setText(text);
  if (attr) el.setAttrs(attr);
  for (const name of ["title", "value", "type", "placeholder", "href"]) if (name in rest) el.setAttr(name, rest[name]);
  (rest.parent ?? parent)?.[prepend ? "prepend" : "append"](el);
  callback?.(el);
  return el;
}

Object.assign(window, {
  createEl: (tag, info, callback) => make(tag, info, callback),
  createDiv: (info, callback) => make("div", info, callback),
  createSpan: (info, callback) => make("span", info, callback),
  createFragment(callback) {
    const fragment = document.createDocumentFragment();
    callback?.(fragment);
    return fragment;
  },
  sleep: (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds)),
  activeWindow: window,
  activeDocument: document,
});

Object.defineProperties(Node.prototype, { doc: { get: () => document }, win: { get: () => window } });

Object.assign(Node.prototype, {
  createEl(tag, info, callback) {
    return make(tag, info, callback, this);
  },
  createDiv(info, callback) {
    return make("div", info, callback, this);
  },
  createSpan(info, callback) {
    return make("span", info, callback, this);
  },
  empty() {
    this.replaceChildren();
  },
  detach() {
    this.parentNode?.removeChild(this);
  },
  appendText(text) {
    this.append(String(text));
  },
  instanceOf(type) {
    return this instanceof type;
  },
});

Object.assign(Element.prototype, {
  setText(text) {
    this.replaceChildren(...(text === "" ? [] : [text]));
  },
  getText() {
    return this.textContent;
  },
  addClass(...names) {
    this.classList.add(...names);
  },
  removeClass(...names) {
    this.classList.remove(...names);
  },
  toggleClass(names, on) {
    for (const name of [names].flat()) this.classList.toggle(name, on);
  },
  hasClass(name) {
    return this.classList.contains(name);
  },
  setAttr(name, value) {
    if (value === null) this.removeAttribute(name);
    else this.setAttribute(name, value);
  },
  setAttrs(attributes) {
    for (const [name, value] of Object.entries(attributes)) this.setAttr(name, value);
  },
  setCssProps(properties) {
    for (const [name, value] of Object.entries(properties)) this.style.setProperty(name, value);
  },
  show() {
    this.style.display = "";
  },
  hide() {
    this.style.display = "none";
  },
  toggle(shown) {
    this.style.display = shown ? "" : "none";
  },
  isShown() {
    return this.offsetParent !== null;
  },
  find(selector) {
    return this.querySelector(selector);
  },
  findAll(selector) {
    return [...this.querySelectorAll(selector)];
  },
});

/** The app draws nothing for a name that it lacks. Here that is a failure. */
export function iconNamed(name) {
  const icon = icons[name.replace(/(?:^|-)(.)/g, (_, letter) => letter.toUpperCase())];
  if (!icon) throw new Error(`There is no icon called ${name}.`);
  return icon;
}

export function setIcon(parent, name) {
  parent.replaceChildren(createElement(iconNamed(name), { class: "svg-icon" }));
}

export function setTooltip(el, text) {
  el.setAttr("aria-label", text);
}
