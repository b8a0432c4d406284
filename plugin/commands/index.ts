// The table of commands, and the ribbon's button.
import type { Plugin } from "obsidian";
import type { Catena } from "../catena";
import { followSource, refreshFollowed, unfollowSource } from "../follow/commands";
import { researchQuestion } from "../follow/research";
import { t } from "../strings";
import { isSecondClick } from "../ui/elements";
import { askWiki, evaluate, forget, remember } from "./ask";
import { start, type Command } from "./command";
import {
  compileAll,
  compileNote,
  compileTopic,
  compileWithFocus,
  retractSource,
  showFedPages,
  upgradeDrafts,
} from "./compile";
import { EXPORTS } from "./export";
import { adopt, fixSafe, lintDeep, openHealth } from "./health";
import { openMap, writeGraphReport } from "./map";
import { comparePage, createPage, mergePage, rebuildPage, renamePage, reviseAll, revisePage, splitPage } from "./pages";
import { aboutNote } from "./note";
import { search } from "./search";
import { addSource, compileCode } from "./sources";
import {
  browsePages,
  getStarted,
  openHome,
  openIndex,
  rebuildIndex,
  setUp,
  setUpFromTemplate,
  showHistory,
  undoLast,
} from "./wiki";

const COMMANDS: Command[] = [
  getStarted,
  setUp,
  setUpFromTemplate,
  adopt,
  addSource,
  followSource,
  unfollowSource,
  refreshFollowed,
  researchQuestion,
  compileNote,
  compileWithFocus,
  compileCode,
  compileAll,
  compileTopic,
  upgradeDrafts,
  retractSource,
  showFedPages,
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
  revisePage,
  reviseAll,
  comparePage,
  search,
  openIndex,
  browsePages,
  openHome,
  aboutNote,
  undoLast,
  showHistory,
  openMap,
  writeGraphReport,
  ...EXPORTS,
];

export function registerCommands(plugin: Plugin, catena: Catena): void {
  const { workspace } = catena.app;
  for (const command of COMMANDS) {
    const { id, name, icon } = command;
    if ("run" in command) {
      plugin.addCommand({ id, name, icon, callback: () => start(catena, command.run(catena)) });
      continue;
    }
    const checkCallback = (checking: boolean): boolean => {
      const file = workspace.getActiveFile();
      if (file && !checking) start(catena, command.runOn(catena, file));
      return file !== null;
    };
    plugin.addCommand({ id, name, icon, checkCallback });
  }

  plugin.addRibbonIcon(compileNote.icon, t.commands.ribbon, (event) => {
    if (isSecondClick(event)) return;
    const file = workspace.getActiveFile();
    // A page of the wiki is never a source.
    start(
      catena,
      file && catena.fileRoles.isOutside(file.path) ? compileNote.runOn(catena, file) : openHome.run(catena),
    );
  });
}
