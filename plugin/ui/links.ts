// Links to the files of the vault.
import { Keymap, type App, type PaneType } from "obsidian";
import { SOURCE } from "../views/open";

export interface Place {
  /** A heading, or `page=4`, as it stands after `#` in a link. */
  location?: string | null;
  /** Counted from 1. */
  line?: number;
  /** Words to show in a source. Empty for its start. */
  quote?: string;
}

/** Whether Obsidian shows a file of this kind itself. It hands the others to another program. */
export function isViewable(path: string): boolean {
  return /\.(md|pdf|canvas|base|png|jpe?g|gif|webp|avif|bmp|svg)$/i.test(path);
}

/** A file's name as Obsidian shows it. */
export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1).replace(/\.md$/i, "");
}

/** Plain text where the file does not exist, since following such a link would create it. */
export function fileLink(
  app: App,
  parent: HTMLElement,
  path: string,
  { text = nameOf(path), ...place }: Place & { text?: string } = {},
): HTMLElement {
  if (!app.vault.getFileByPath(path)) return parent.createSpan({ text, cls: "catena-link", title: path });
  const link = parent.createEl("a", { text, cls: "catena-link", href: "#", title: path });
  link.addEventListener("click", (event) => {
    event.preventDefault();
    void openFile(app, path, place, Keymap.isModEvent(event));
  });
  return link;
}

export function fileLinks(app: App, parent: HTMLElement, paths: string[]): HTMLElement {
  const list = parent.createDiv("catena-links");
  for (const path of paths) fileLink(app, list, path);
  return list;
}

export async function openFile(
  app: App,
  path: string,
  place: Place = {},
  pane: PaneType | boolean = false,
): Promise<boolean> {
  const file = app.vault.getFileByPath(path);
  const isInSource = place.quote !== undefined || place.location !== undefined;
  if (file && isInSource && !isViewable(path)) {
    const state = { path, quote: place.quote ?? "" };
    await app.workspace.getLeaf(pane).setViewState({ type: SOURCE.type, active: true, state });
    return true;
  }
  const eState = place.line ? { line: place.line - 1 } : place.location ? { subpath: `#${place.location}` } : undefined;
  if (file) await app.workspace.getLeaf(pane).openFile(file, { active: true, eState });
  return file !== null;
}
