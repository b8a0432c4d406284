import { undo } from "../jobs/undo";
import { t } from "../strings";
import { openFile } from "../ui/links";
import { notify } from "../ui/notices";
import { pick } from "../ui/picker";
import { HISTORY, HOME, WELCOME, openView } from "../views/open";
import type { Command } from "./command";

export const getStarted = {
  id: "get-started",
  name: t.welcome.title,
  icon: WELCOME.icon,
  run: (catena) => openView(catena.app, WELCOME),
} satisfies Command;

export const setUp = {
  id: "set-up",
  name: t.commands.setUp,
  icon: "folder-plus",
  run: (catena) => catena.jobs.run(t.commands.setUp, (job) => job.call("init", {})),
} satisfies Command;

export const setUpFromTemplate = {
  id: "set-up-from-template",
  name: t.commands.setUpFromTemplate,
  icon: "layout-template",
  async run(catena) {
    const { templates, templateHelp } = t.commands;
    const names = Object.keys(templates) as (keyof typeof templates)[];
    const named = (label: string | undefined) => names.find((name) => templates[name] === label);
    const chosen = await pick(catena, t.commands.templatePrompt, Object.values(templates), (label, el) => {
      const name = named(label);
      el.createDiv({ text: label });
      if (name) el.createDiv({ text: templateHelp[name], cls: "suggestion-note" });
    });
    const template = named(chosen);
    if (template) await catena.jobs.run(t.commands.setUp, (job) => job.call("init", { template }));
  },
} satisfies Command;

export const rebuildIndex = {
  id: "rebuild-index",
  name: t.commands.rebuildIndex,
  icon: "list-restart",
  run: (catena) => catena.jobs.run(t.commands.rebuildIndex, (job) => job.call("rebuild_index", {})),
} satisfies Command;

export const openIndex = {
  id: "open-index",
  name: t.commands.openIndex,
  icon: "list",
  async run(catena) {
    const { index } = await catena.core.call("places", {});
    if (!(await openFile(catena.app, index))) notify(catena, t.summary.noIndex);
  },
} satisfies Command;

export const browsePages = {
  id: "browse-pages",
  name: t.commands.browse,
  icon: "table",
  async run(catena) {
    const { base } = await catena.core.call("file_roles", {});
    if (!(await openFile(catena.app, base))) notify(catena, t.commands.noBase(base));
  },
} satisfies Command;

export const undoLast = {
  id: "undo",
  name: t.commands.undo,
  icon: "undo-2",
  run: (catena) => undo(catena),
} satisfies Command;

export const openHome = {
  id: "open-home",
  name: t.commands.openHome,
  icon: HOME.icon,
  run: (catena) => openView(catena.app, HOME),
} satisfies Command;

export const showHistory = {
  id: "history",
  name: t.commands.history,
  icon: HISTORY.icon,
  run: (catena) => openView(catena.app, HISTORY),
} satisfies Command;
