// The table of commands, and the other ways to reach them: the ribbon and the file menu.
import { TFolder, type Plugin } from "obsidian";
import type { Catena } from "../catena";
import { compileBatch, compileOne } from "../jobs/compile";
import { t } from "../strings";
import { notify } from "../ui/notices";
import { toCoreError } from "../worker/protocol";
import { askWiki, evaluate, forget, remember } from "./ask";
import type { Command } from "./command";
import { compileAll, compileNote, compileTopic, retractSource, upgradeDrafts } from "./compile";
import { adopt, fixSafe, lintDeep, openHealth } from "./health";
import { createPage, mergePage, rebuildPage, renamePage, splitPage } from "./pages";
import { EXPORTS, openMap, writeGraphReport } from "./export";
import { search } from "./search";
import { addSource, compileCode } from "./sources";
import { openHome, openIndex, rebuildIndex, setUp, showHistory, undoLast } from "./wiki";

const COMMANDS: Command[] = [
  setUp,
  adopt,
  addSource,
  compileNote,
  compileCode,
  compileAll,
  compileTopic,
  upgradeDrafts,
  retractSource,
  askWiki,
  remember,
  forget,
  evaluate,
  rebuildIndex,
  openHealth,
  fixSafe,
  lintDeep,
  renamePage,
  mergePage,
  splitPage,
  createPage,
  rebuildPage,
  search,
  openIndex,
  openHome,
  undoLast,
  showHistory,
  openMap,
  writeGraphReport,
  ...EXPORTS,
];

export function registerCommands(plugin: Plugin, catena: Catena): void {
  const { workspace } = catena.app;
  const start = (work: Promise<unknown>): void =>
    void work.catch((thrown: unknown) => {
      const { code, message } = toCoreError(thrown, "internal");
      if (code !== "cancelled") notify(catena, message, 0);
    });

  for (const command of COMMANDS) {
    const { id, name, icon } = command;
    if ("run" in command) {
      plugin.addCommand({ id, name, icon, callback: () => start(command.run(catena)) });
      continue;
    }
    const checkCallback = (checking: boolean): boolean => {
      const file = workspace.getActiveFile();
      if (file && !checking) start(command.runOn(catena, file));
      return file !== null;
    };
    plugin.addCommand({ id, name, icon, checkCallback });
  }

  plugin.addRibbonIcon(compileNote.icon, t.commands.ribbon, () => {
    const file = workspace.getActiveFile();
    start(file ? compileNote.runOn(catena, file) : openHome.run(catena));
  });

  plugin.registerEvent(
    workspace.on("file-menu", (menu, file) => {
      const { path, name } = file;
      const compile = (): Promise<void> =>
        file instanceof TFolder
          ? compileBatch(catena, t.jobs.compile(name), { paths: [path] }, t.compile.nothingNew)
          : compileOne(catena, path);
      if (path === "/" || `${path}/`.startsWith(`${catena.settings.inForce.wiki_folder}/`)) return;
      menu.addItem((item) =>
        item
          .setTitle(t.commands.compileFile)
          .setIcon(compileNote.icon)
          .onClick(() => start(compile())),
      );
    }),
  );
}
