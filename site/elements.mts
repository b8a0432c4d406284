// The small parts that the site is made of. A string that is given to one becomes text, never HTML.
import type { SitePage } from "../pkg/catena";

export function element<Name extends keyof HTMLElementTagNameMap>(
  name: Name,
  properties: Partial<Omit<HTMLElementTagNameMap[Name], "style">> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Name] {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

export function addressOf(path: string): string {
  return `#/page/${path.split("/").map(encodeURIComponent).join("/")}`;
}

export function pageLink({ path, title }: Pick<SitePage, "path" | "title">): HTMLElement {
  return element("a", { href: addressOf(path), dir: "auto" }, title);
}

export function muted(text: string): HTMLElement {
  return element("p", { className: "muted", dir: "auto" }, text);
}

/** The core made this HTML from Markdown, and let none of a note's own through. */
export function contentOf(html: string): DocumentFragment {
  return element("template", { innerHTML: html }).content;
}
