// The wiki's size, and the next thing to do with it.
import type { SourceState, Status } from "../../../pkg/catena";
import { compileAll, upgradeDrafts } from "../../commands/compile";
import { adopt, openHealth } from "../../commands/health";
import { setUp, showHistory } from "../../commands/wiki";
import { t } from "../../strings";
import { button, hint } from "../../ui/elements";
import { openFile } from "../../ui/links";
import { sectionOf } from "./section";

function figures({ sources, pages, initialised, index, queued }: Status) {
  const count = (...states: SourceState[]): number => sources.filter((source) => states.includes(source.status)).length;
  const used = sources.filter((source) => source.page && source.status !== "retracted").length;
  // Where a stopped batch holds them all, its own button is the way on.
  const pending = count("new", "changed", "renamed");
  return { pages, initialised, index, used, pending: pending > queued.length ? pending : 0, drafts: count("draft") };
}

export const overview = sectionOf(figures, (el, catena, { pages, initialised, index, used, pending, drafts }) => {
  el.createEl("h1", { text: t.home.title });
  hint(el, pages + used > 0 ? t.home.counts(pages, used) : t.home.welcome(catena.settings.current.raw_folder ?? ""));
  const actions = el.createDiv("catena-actions");
  if (pending > 0) button(actions, t.home.compilePending(pending), () => compileAll.run(catena)).setCta();
  if (drafts > 0) button(actions, t.home.upgrade(drafts), () => upgradeDrafts.run(catena));
  if (!initialised) {
    button(actions, t.commands.setUp, () => setUp.run(catena));
    return void button(actions, t.adoption.command, () => adopt.run(catena));
  }
  button(actions, t.health.button, () => openHealth.run(catena));
  button(actions, t.home.index, () => openFile(catena.app, index));
  button(actions, t.home.history, () => showHistory.run(catena));
});
