import { SearchModal } from "../search/modal";
import { t } from "../strings";
import type { Command } from "./command";

export const search = {
  id: "search",
  name: t.search.command,
  icon: "search",
  run: (catena) => Promise.resolve(new SearchModal(catena).open()),
} satisfies Command;
