// The parts of the home view. A new part is one file, and one line in the table of index.ts.
import type { Component } from "obsidian";
import type { Status } from "../../../pkg/catena";
import type { Catena } from "../../catena";
import { number } from "../../strings/format";
import { redrawer } from "../../ui/redraw";

export interface Listeners {
  /** The wiki was read again. */
  onStatus?(status: Status): void;
  /** A job was added, moved on, or ended. */
  onJobs?(): void;
}

export type Section = (el: HTMLElement, catena: Catena, view: Component) => Listeners;

/** A section that depends on one part of the status. It is drawn when that part changes, and hidden if it draws nothing. */
export function sectionOf<Part>(
  pick: (status: Status) => Part,
  draw: (el: HTMLElement, catena: Catena, part: Part) => void,
): Section {
  return (el, catena) => {
    const show = redrawer<Part>(el, (part) => draw(el, catena, part));
    return { onStatus: (status) => show(pick(status)) };
  };
}

export function heading(el: HTMLElement, text: string, count?: number): HTMLElement {
  const element = el.createEl("h2", { text });
  if (count) element.createSpan({ text: ` ${number(count)}`, cls: "catena-count" });
  return element;
}
