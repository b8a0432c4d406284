// The list of kept conversations.
import type { Catena } from "../catena";
import { t } from "../strings";
import { ask } from "../ui/dialogs";
import { emptyState, hint, pagedList, tool } from "../ui/elements";

export async function drawConversations(catena: Catena, el: HTMLElement, open: (id: string) => unknown): Promise<void> {
  const conversations = await catena.core.call("conversations", {});
  const words = t.ask.conversations;
  el.empty();
  if (conversations.length === 0) return void emptyState(el, "history", words.none);
  pagedList(el, conversations, (item, { id, title, date, turns }) => {
    const row = item.createDiv("catena-row");
    const about = row.createDiv();
    const link = about.createEl("a", { text: title, cls: "catena-link", href: "#", attr: { dir: "auto" } });
    link.addEventListener("click", (event) => {
      event.preventDefault();
      open(id);
    });
    hint(about, words.about(date, turns));
    const remove = async (): Promise<void> => {
      const draw = (content: HTMLElement): void => void content.createEl("p", { text: title });
      if (!(await ask(catena, { title: words.confirm, draw, choices: { yes: words.delete }, destructive: true })))
        return;
      await catena.core.call("delete_conversation", { id });
      await drawConversations(catena, el, open);
    };
    tool(row, "trash-2", "", remove).ariaLabel = words.deleteOne(title);
  });
}
