// Changes an editor's text. It is apart from the rest so that the diff library is evaluated at the first such change.
import { diffLines } from "diff";
import type { Editor, EditorChange } from "obsidian";

/** Touches only the lines that differ, so the cursor and the folds stay where they are. */
export function replaceText(editor: Editor, text: string): void {
  const changes: EditorChange[] = [];
  let offset = 0;
  for (const { added, removed, value } of diffLines(editor.getValue(), text)) {
    const from = editor.offsetToPos(offset);
    if (!added) offset += value.length;
    if (added) changes.push({ from, text: value });
    if (removed) changes.push({ from, to: editor.offsetToPos(offset), text: "" });
  }
  if (changes.length > 0) editor.transaction({ changes });
}
