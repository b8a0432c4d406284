import { t } from "../strings";
import { NOTE, openView } from "../views/open";
import type { Command } from "./command";

export const aboutNote = {
  id: "about-note",
  name: t.page.pane.open,
  icon: NOTE.icon,
  run: (catena) => openView(catena.app, NOTE),
} satisfies Command;
