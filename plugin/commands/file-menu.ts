// What the file menu offers for a source, a folder of sources, or a page.
import { TFile, type Plugin, type TAbstractFile } from "obsidian";
import type { Catena } from "../catena";
import { compileBatch } from "../jobs/compile";
import { t } from "../strings";
import { openFile } from "../ui/links";
import { NOTE, openView } from "../views/open";
import { start, type FileCommand } from "./command";
import { compileNote, retractSource, showFedPages } from "./compile";
import { comparePage, mergePage, revisePage, splitPage } from "./pages";

interface Item {
  title: string;
  icon: string;
  run(): Promise<unknown>;
}

export function registerFileMenu(plugin: Plugin, catena: Catena): void {
  plugin.registerEvent(
    catena.app.workspace.on("file-menu", (menu, file) => {
      for (const offer of itemsFor(catena, file)) {
        menu.addItem((item) =>
          item
            .setTitle(offer.title)
            .setIcon(offer.icon)
            .setSection(catena.id)
            .onClick(() => start(catena, offer.run())),
        );
      }
    }),
  );
}

function itemsFor(catena: Catena, file: TAbstractFile): Item[] {
  const { fileRoles } = catena;
  const { path, name } = file;
  const title = t.commands.compileFile;
  if (!(file instanceof TFile)) {
    const run = (): Promise<void> =>
      compileBatch(catena, t.jobs.compile(name), { paths: [path] }, t.compile.nothingNew);
    return path !== "/" && fileRoles.isOutside(path) ? [{ title, icon: compileNote.icon, run }] : [];
  }
  const item = (command: FileCommand, title = command.name): Item => ({
    title,
    icon: command.icon,
    run: () => command.runOn(catena, file),
  });
  const about: Item = {
    title: NOTE.title,
    icon: NOTE.icon,
    async run() {
      if (catena.app.workspace.getActiveFile() !== file) await openFile(catena.app, path);
      await openView(catena.app, NOTE);
    },
  };
  return [
    ...(fileRoles.isOutside(path) ? [item(compileNote, title)] : []),
    ...(fileRoles.fedBy(path) ? [item(showFedPages), item(retractSource, t.commands.retractFile)] : []),
    ...(fileRoles.isPage(path) ? [about, item(revisePage), item(comparePage), item(mergePage), item(splitPage)] : []),
  ];
}
