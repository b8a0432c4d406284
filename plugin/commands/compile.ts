import { compileBatch, compileOne, hasLanguageModel, hasModel } from "../jobs/compile";
import { retract } from "../jobs/retract";
import { t } from "../strings";
import { askText } from "../ui/dialogs";
import { nameOf, openFile } from "../ui/links";
import { notify } from "../ui/notices";
import { pickFile } from "../ui/picker";
import type { Command } from "./command";

export const compileNote = {
  id: "compile-note",
  name: t.commands.compileNote,
  icon: "book-plus",
  runOn: (catena, file) => compileOne(catena, file.path),
} satisfies Command;

export const compileWithFocus = {
  id: "compile-with-focus",
  name: t.commands.compileWithFocus,
  icon: "crosshair",
  async runOn(catena, file) {
    if (!(await hasLanguageModel(catena))) return;
    const { focusLabel: label, focusHelp: help, start: action } = t.compile;
    const focus = await askText(catena, { title: t.commands.compileWithFocus, label, help, action });
    if (focus) await compileOne(catena, file.path, focus);
  },
} satisfies Command;

export const compileAll = {
  id: "compile-all",
  name: t.commands.compileAll,
  icon: "book-copy",
  run: (catena) => compileBatch(catena, t.commands.compileAll, {}, t.compile.nothingNew),
} satisfies Command;

export const compileTopic = {
  id: "compile-topic",
  name: t.commands.compileTopic,
  icon: "folder-search",
  async run(catena) {
    if (!(await hasModel(catena))) return;
    const { topicLabel: label, topicHelp: help, topicAction: action } = t.compile;
    const topic = await askText(catena, { title: t.commands.compileTopic, label, help, action });
    if (topic) await compileBatch(catena, t.jobs.compileTopic(topic), { topic }, t.compile.nothingOnTopic(topic));
  },
} satisfies Command;

export const upgradeDrafts = {
  id: "upgrade-drafts",
  name: t.commands.upgrade,
  icon: "book-up",
  async run(catena) {
    if (!(await hasLanguageModel(catena))) return;
    await compileBatch(catena, t.commands.upgrade, { upgrade: true }, t.compile.noDrafts);
  },
} satisfies Command;

export const retractSource = {
  id: "retract-source",
  name: t.commands.retract,
  icon: "book-minus",
  runOn: (catena, file) => retract(catena, file.path),
} satisfies Command;

export const showFedPages = {
  id: "fed-pages",
  name: t.commands.showFed,
  icon: "book-open",
  async runOn(catena, file) {
    const fed = catena.fileRoles.fedBy(file.path);
    if (!fed) return void notify(catena, t.commands.notCompiled);
    const page = await pickFile(catena, t.home.fedPages(nameOf(fed.source)), [...fed.pages, fed.page]);
    if (page) await openFile(catena.app, page);
  },
} satisfies Command;
