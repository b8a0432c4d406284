// The small parts that views are made of. Whatever they are given is set as text, never as HTML or Markdown.
import { ButtonComponent, setIcon } from "obsidian";
import { t } from "../strings";

/** A long list is drawn this many rows at a time. */
export const PAGE = 50;

export type Tone = "plain" | "accent" | "good" | "warning" | "bad";

/** The second half of a double click, which must not act again. The first may have put another button in its place. */
export function isSecondClick(event: MouseEvent): boolean {
  return event.detail > 1;
}

export function button(parent: HTMLElement, text: string, onClick: () => unknown): ButtonComponent {
  return new ButtonComponent(parent).setButtonText(text).onClick((event) => void (isSecondClick(event) || onClick()));
}

/** A flat button with an icon. Unlike Obsidian's `ExtraButtonComponent`, it is a button to a screen reader too. */
export function tool(parent: HTMLElement, icon: string, text: string, onClick: () => unknown): HTMLElement {
  const element = parent.createEl("button", "clickable-icon catena-tool");
  setIcon(element, icon);
  if (text) element.createSpan({ text });
  element.addEventListener("click", (event) => void (isSecondClick(event) || onClick()));
  return element;
}

export function badge(parent: HTMLElement, text: string, tone: Tone = "plain"): HTMLElement {
  return parent.createSpan({ text, cls: ["catena-badge", `mod-${tone}`] });
}

export function hint(parent: HTMLElement, text: string): HTMLElement {
  return parent.createEl("p", { text, cls: "catena-hint" });
}

export function emptyState(parent: HTMLElement, icon: string, text: string): HTMLElement {
  const state = parent.createDiv({ cls: "catena-empty", attr: { role: "status" } });
  setIcon(state.createDiv({ attr: { "aria-hidden": "true" } }), icon);
  state.createEl("p", { text });
  return state;
}

export function problem(parent: HTMLElement, text: string): HTMLElement {
  return parent.createDiv({ text, cls: "catena-problem", attr: { role: "alert" } });
}

export function warning(parent: HTMLElement, text: string): HTMLElement {
  return parent.createDiv({ text, cls: "catena-warning" });
}

/** `fill` draws what is inside when it is first unfolded. */
export function disclosure(
  parent: HTMLElement,
  summary: string,
  fill?: (details: HTMLElement) => unknown,
): HTMLDetailsElement {
  const details = parent.createEl("details", { cls: "catena-disclosure" });
  details.createEl("summary", { text: summary });
  if (fill) details.addEventListener("toggle", () => fill(details), { once: true });
  return details;
}

/** Names with their values. One without a value is left out. */
export function facts(parent: HTMLElement, rows: [string, string | false | null | undefined][]): void {
  const list = parent.createEl("dl", { cls: "catena-facts" });
  for (const [name, value] of rows) {
    if (value) list.append(createEl("dt", { text: name }), createEl("dd", { text: value }));
  }
}

/** The label that a control goes into. */
export function field(parent: HTMLElement, text: string): HTMLElement {
  return parent.createEl("label", { text, cls: "catena-field" });
}

export function checkbox(parent: HTMLElement, text: string): HTMLInputElement {
  const label = parent.createEl("label", "catena-option");
  const box = label.createEl("input", { type: "checkbox" });
  label.appendText(text);
  return box;
}

let dialogs = 0;

/** Not by `aria-label`, which Obsidian would show as a tooltip wherever the pointer is. */
export function nameDialog(dialog: HTMLElement, title: HTMLElement | string): void {
  const name = typeof title === "string" ? dialog.createSpan({ text: title, attr: { hidden: "" } }) : title;
  name.id = `catena-dialog-${++dialogs}`;
  dialog.setAttrs({ role: "dialog", "aria-modal": "true", "aria-labelledby": name.id });
}

/** A screen reader reads a status again whenever its text is set. */
export function setText(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.setText(text);
}

/** A list that draws its first rows, and the next ones on request. */
export function pagedList<Item>(
  parent: HTMLElement,
  items: readonly Item[],
  draw: (row: HTMLElement, item: Item) => void,
): HTMLElement {
  const list = parent.createEl("ul", { cls: "catena-list" });
  const drawMore = (): void => {
    const drawn = list.childElementCount;
    for (const item of items.slice(drawn, drawn + PAGE)) draw(list.createEl("li"), item);
    const left = items.length - list.childElementCount;
    if (left === 0) return;
    // Not `button`, since this one may well be clicked twice in quick succession.
    const more = new ButtonComponent(parent)
      .setButtonText(t.common.showMore(left))
      .onClick(() => {
        const first = list.childElementCount;
        more.remove();
        drawMore();
        list.children[first]?.querySelector<HTMLElement>(FOCUSABLE)?.focus();
      })
      .setClass("catena-more").buttonEl;
    list.after(more);
  };
  drawMore();
  return list;
}

export const FOCUSABLE = "a[href], button, input, select, summary";
