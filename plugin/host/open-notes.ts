// Notes that are open for editing. An editor is ahead of the disk by up to two seconds of typing,
// and holds its text with LF line ends and no byte order mark, whatever the file has.
import { MarkdownView, type App } from "obsidian";
import { withoutBom } from "./bytes";

/** By path. Views of one note share their text, so any of them will do. */
export function openNotes(app: App): Map<string, MarkdownView> {
  const notes = new Map<string, MarkdownView>();
  for (const { view } of app.workspace.getLeavesOfType("markdown")) {
    // In reading view the editor is idle: it has nothing unsaved, and a change to it would not be saved.
    if (view instanceof MarkdownView && view.file && view.getMode() === "source") notes.set(view.file.path, view);
  }
  return notes;
}

/** What an editor makes of a file's bytes. */
export function asEdited(bytes: Uint8Array): string {
  return withoutBom(new TextDecoder().decode(bytes)).replace(/\r\n?/g, "\n");
}
