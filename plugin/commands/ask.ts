import { DropdownComponent, TextComponent } from "obsidian";
import { changeMemory } from "../ask/memory";
import { AskView } from "../ask/view";
import { t } from "../strings";
import { ask, askText } from "../ui/dialogs";
import { field, hint } from "../ui/elements";
import { openFile } from "../ui/links";
import { notify } from "../ui/notices";
import { ASK, openView } from "../views/open";
import type { Command } from "./command";

const ORIGIN = "command palette";
const QUESTIONS = 20;

export const askWiki = {
  id: "ask",
  name: t.ask.title,
  icon: ASK.icon,
  async run({ app }) {
    await openView(app, ASK);
    const view = app.workspace.getLeavesOfType(ASK.type)[0]?.view;
    if (view instanceof AskView) view.focus();
  },
} satisfies Command;

export const remember = {
  id: "remember",
  name: t.ask.memory.remember,
  icon: "bookmark-plus",
  async run(catena) {
    const { remember: title, what: label, help, action } = t.ask.memory;
    const text = await askText(catena, { title, label, help, action });
    if (text) await changeMemory(catena, "remember", text, ORIGIN);
  },
} satisfies Command;

export const forget = {
  id: "forget",
  name: t.ask.memory.forget,
  icon: "bookmark-minus",
  async run(catena) {
    const words = t.ask.memory;
    const entries = await catena.core.call("memories", {});
    let text = entries[0]?.text;
    if (text === undefined) return void notify(catena, words.none);
    const draw = (content: HTMLElement): void => {
      const list = new DropdownComponent(field(content, words.pick)).onChange((chosen) => (text = chosen));
      for (const entry of entries) list.addOption(entry.text, entry.text);
    };
    if (await ask(catena, { title: words.forget, draw, choices: { yes: words.forgetAction } })) {
      await changeMemory(catena, "forget", text, ORIGIN);
    }
  },
} satisfies Command;

export const evaluate = {
  id: "evaluate",
  name: t.ask.evaluation.title,
  icon: "scale",
  async run(catena) {
    const { app } = catena;
    const words = t.ask.evaluation;
    const active = app.workspace.getActiveFile();
    // Obsidian cannot open these, so they cannot be the current note.
    const data = app.vault.getFiles().filter(({ extension }) => ["json", "jsonl", "csv", "tsv"].includes(extension));
    const files = [...(active?.extension === "md" ? [active] : []), ...data];
    let [path, count] = ["", QUESTIONS];
    const draw = (content: HTMLElement): void => {
      hint(content, words.help);
      const list = new DropdownComponent(field(content, words.questions)).onChange((chosen) => (path = chosen));
      list.addOption("", words.written);
      for (const file of files) list.addOption(file.path, file.path);
      const number = new TextComponent(field(content, words.count)).setValue(String(count));
      number.onChange((text) => (count = Math.max(0, Math.floor(Number(text))) || 0));
      number.inputEl.setAttrs({ type: "number", min: 1 });
    };
    if (!(await ask(catena, { title: words.title, draw, choices: { yes: words.action } }))) return;
    await catena.jobs.run(words.title, async (job) => {
      const chosen = files.find((file) => file.path === path);
      const file = chosen && { name: chosen.name, bytes: [...new Uint8Array(await app.vault.readBinary(chosen))] };
      const { note, changed, files: written, usage, warnings, error } = await job.call("evaluate", { file, count });
      if (note) await openFile(app, note, {}, "tab");
      return { changed, files: written, usage, warnings, error: error ?? undefined };
    });
  },
} satisfies Command;
