// The second step: whatever this vault has that could become the first page.
import type { Welcome } from "../../pkg/catena";
import type { Catena } from "../catena";
import { compileAll } from "../commands/compile";
import { addSource } from "../commands/sources";
import { setUpFromTemplate } from "../commands/wiki";
import { adoptWiki } from "../jobs/adopt";
import { compileOne } from "../jobs/compile";
import { PROVIDERS, isProgram } from "../model/providers";
import { t } from "../strings";
import { button, hint } from "../ui/elements";
import { nameOf } from "../ui/links";
import { pickFile } from "../ui/picker";

export function drawSourcesStep(catena: Catena, el: HTMLElement, found: Welcome): void {
  const { adoptable, clippings, waiting, raw } = found;
  const words = t.welcome;
  const offer = (text: string, action: string, run: () => unknown): void => {
    el.createEl("p", { text });
    button(el.createDiv("catena-actions"), action, run).setCta();
  };
  if (adoptable) offer(words.adoptable(adoptable.notes), words.adopt, () => adoptWiki(catena));
  // A new wiki would be written among its pages.
  if (adoptable && adoptable.folder === catena.settings.current.wiki_folder) return;
  if (clippings) {
    offer(words.clippings(clippings.notes, clippings.folder), words.useFolder, () =>
      catena.settings.update({ raw_folder: clippings.folder }),
    );
  }
  if (found.is_empty) {
    offer(words.empty, words.addExamples, () =>
      catena.jobs.run(words.addExamples, (job) => job.call("add_examples", {}).then(() => undefined)),
    );
  }

  const isReady = canCall(catena);
  const [first, second] = waiting;
  el.createEl("p", { text: first ? words.waiting(waiting.length, raw) : words.noSources(raw) });
  const actions = el.createDiv("catena-actions");
  const compiling = (text: string, run: () => unknown) => button(actions, text, run).setDisabled(!isReady);
  const next = first && compiling(words.compileFirst(nameOf(first)), () => compileOne(catena, first));
  if (next && !adoptable) next.setCta();
  if (second) compiling(words.compileAll, () => compileAll.run(catena));
  const hasNotes = catena.app.vault.getMarkdownFiles().some(({ path }) => catena.fileRoles.isOutside(path));
  if (hasNotes) compiling(words.chooseNote, () => compileChosen(catena));
  button(actions, words.addSource, () => addSource.run(catena));
  if (!isReady && (hasNotes || first)) hint(el, words.needsModel);
  if (found.has_wiki || adoptable) return;
  const row = el.createDiv("catena-row catena-templates");
  hint(row, words.template);
  button(row, words.chooseTemplate, () => setUpFromTemplate.run(catena)).setClass("mod-small");
}

/** Whether nothing that a call needs is plainly missing. */
export function canCall({ settings, programs }: Catena): boolean {
  const { model } = settings.current;
  if (!model || model.provider === "builtin") return Boolean(model);
  if (isProgram(model.provider)) return Boolean(model.name && programs.path(model.provider));
  const { needsKey, defaultUrl } = PROVIDERS[model.provider];
  const hasKey = !needsKey || model.base_url || settings.key(model.provider);
  return Boolean(model.name && (model.base_url ?? defaultUrl) && hasKey);
}

async function compileChosen(catena: Catena): Promise<void> {
  const notes = catena.app.vault.getMarkdownFiles().filter(({ path }) => catena.fileRoles.isOutside(path));
  const paths = notes.sort((one, other) => other.stat.mtime - one.stat.mtime).map(({ path }) => path);
  const path = await pickFile(catena, t.welcome.noteToCompile, paths);
  if (path) await compileOne(catena, path);
}
