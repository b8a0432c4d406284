// The wiki's size, the next thing to do with it, and the ways into it.
import type { Status } from "../../../pkg/catena";
import type { Catena } from "../../catena";
import { askWiki } from "../../commands/ask";
import { start, type Command } from "../../commands/command";
import { compileAll, upgradeDrafts } from "../../commands/compile";
import { openMap } from "../../commands/map";
import { search } from "../../commands/search";
import { addSource } from "../../commands/sources";
import { browsePages, getStarted, openIndex, showHistory } from "../../commands/wiki";
import { t } from "../../strings";
import { button, hint, tool } from "../../ui/elements";
import { redrawer } from "../../ui/redraw";
import type { Section } from "./section";

export const overview: Section = (el, catena, view) => {
  const draw = redrawer<Figures>(el, (figures) => drawOverview(el, catena, figures));
  let latest: Status | undefined;
  const update = (): void => latest && draw(figuresOf(catena, latest));
  view.register(catena.fileRoles.changed.on(update));
  return {
    onStatus(status) {
      latest = status;
      update();
    },
    onJobs: update,
  };
};

type Figures = ReturnType<typeof figuresOf>;

function figuresOf({ app, fileRoles, jobs, settings }: Catena, { sources, pages, initialised, queued }: Status) {
  // A source that repeats another has that one's page.
  const retracted = new Set(sources.filter(({ status }) => status === "retracted").map(({ page }) => page));
  const compiled = new Set(sources.map(({ page }) => page).filter((page) => page && !retracted.has(page)));
  const used = compiled.size + sources.filter(({ status }) => status === "covered").length;
  // The other two are compiled only by name.
  const pending = sources.filter(
    ({ next, status }) => next === "compile" && !["held", "partial"].includes(status),
  ).length;
  return {
    pages,
    initialised,
    used,
    waiting: pending,
    // Where a stopped batch holds them all, its own button is the way on.
    pending: pending > queued.length ? pending : 0,
    isBusy: jobs.current?.progress !== undefined,
    drafts: sources.filter(({ next }) => next === "upgrade").length,
    raw: fileRoles.current?.raw ?? settings.current.raw_folder ?? "",
    hasBase: app.vault.getFileByPath(fileRoles.current?.base ?? "") !== null,
  };
}

function drawOverview(el: HTMLElement, catena: Catena, figures: Figures): void {
  const { pages, initialised, used, waiting, pending, isBusy, drafts, raw, hasBase } = figures;
  const run = (command: Command) => (): unknown => "run" in command && start(catena, command.run(catena));
  el.createEl("h1", { text: t.home.title });
  hint(
    el,
    pages + used > 0 ? t.home.counts(pages, used) : waiting > 0 ? t.welcome.waiting(waiting, raw) : t.home.welcome(raw),
  );
  const actions = el.createDiv("catena-actions");
  if (pending > 0) button(actions, t.home.compilePending(pending), run(compileAll)).setCta().setDisabled(isBusy);
  if (drafts > 0) button(actions, t.home.upgrade(drafts), run(upgradeDrafts)).setDisabled(isBusy);
  button(actions, addSource.name, run(addSource));
  if (!initialised) return void button(actions, getStarted.name, run(getStarted));

  const tools = el.createDiv("catena-tools");
  const ways: [string, Command | false][] = [
    [t.home.ask, askWiki],
    [t.home.search, search],
    [t.home.index, openIndex],
    [t.home.browse, hasBase && browsePages],
    [t.home.map, openMap],
    [t.home.history, showHistory],
  ];
  for (const [text, command] of ways) if (command) tool(tools, command.icon, text, run(command));
}
