// Opens a source at a quote, wherever in it the words now stand.
import type { PaneType } from "obsidian";
import type { Catena } from "../catena";
import { t } from "../strings";
import { isViewable, openFile } from "./links";
import { notify } from "./notices";

export async function openQuote(catena: Catena, path: string, quote: string, pane: PaneType | boolean): Promise<void> {
  if (!isViewable(path)) return void (await openFile(catena.app, path, { quote }, pane));
  const place = await catena.core.call("find_quote", { path, quote });
  await openFile(catena.app, path, { line: place?.line ?? undefined, location: place?.location }, pane);
  if (!place) notify(catena, t.page.stale.changed);
}
