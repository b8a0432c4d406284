// The operations that changed the wiki, newest first. Any of them can be undone.
import type { HistoryEntry } from "../../pkg/catena";
import { undo } from "../jobs/undo";
import { t } from "../strings";
import { dateAndTime } from "../strings/format";
import { badge, button, disclosure, emptyState, pagedList } from "../ui/elements";
import { redraw } from "../ui/redraw";
import { fileList } from "../ui/summary";
import { HISTORY } from "./open";
import { loader, viewOf } from "./view";

export class HistoryView extends viewOf(HISTORY) {
  override async onOpen(): Promise<void> {
    const { catena } = this;
    const column = this.contentEl.createDiv("catena-column");
    column.createEl("h1", { text: HISTORY.title });
    const [state, list] = [column.createDiv(), column.createDiv()];
    const draw = (entries: HistoryEntry[]): void => redraw(list, () => this.drawEntries(list, entries));
    const refresh = loader(catena, state, () => catena.core.call("history", {}), draw);
    this.register(catena.jobs.finished.on(refresh));
    // The command line may have added to the history while this tab was hidden.
    this.registerEvent(this.app.workspace.on("active-leaf-change", (leaf) => leaf === this.leaf && refresh()));
    refresh();
  }

  private drawEntries(parent: HTMLElement, entries: HistoryEntry[]): void {
    if (entries.length === 0) return void emptyState(parent, HISTORY.icon, t.history.empty);
    pagedList(parent, entries, (row, entry) => {
      row.dataset.key = entry.id;
      const head = row.createDiv("catena-row");
      const text = head.createDiv();
      const title = text.createDiv({
        text: entry.title,
        cls: "catena-strong",
        attr: { id: `catena-entry-${entry.id}` },
      });
      text.createDiv({ text: dateAndTime(entry.time), cls: "catena-hint" });
      if (entry.undone) badge(head, t.history.undone);
      else
        button(head, t.history.undo, () => undo(this.catena, entry.id)).buttonEl.setAttr("aria-describedby", title.id);
      disclosure(row, t.common.files(entry.files.length), (inside) => fileList(this.app, inside, entry.files));
    });
  }
}
