import { DropdownComponent, TextComponent } from "obsidian";
import type { Form, Turn } from "../../pkg/catena";
import type { Catena } from "../catena";
import { t } from "../strings";
import { ask } from "../ui/dialogs";
import { field } from "../ui/elements";
import type { Work } from "./work";

/** Asks for a name and a form, and returns the page's path once it is saved. */
export async function saveAnswer(catena: Catena, answer: Turn, work: Work): Promise<string | undefined> {
  // The core names a follow-up after the question that it stands for.
  let title = answer.follows?.length ? "" : answer.question;
  let form: Form = "article";
  const draw = (content: HTMLElement): void => {
    new TextComponent(field(content, t.ask.pageName))
      .setValue(title)
      .setPlaceholder(t.ask.byQuestion)
      .onChange((text) => (title = text));
    new DropdownComponent(field(content, t.ask.form)).addOptions(t.ask.forms).onChange((name) => (form = name as Form));
  };
  if (!(await ask(catena, { title: t.ask.save, draw, choices: { save: t.ask.saveAction } }))) return undefined;
  let page: string | undefined;
  await catena.jobs.run(t.ask.save, async (job) => {
    const report = await work.join(job, () => job.call("save_answer", { ...answer, title, form }));
    page = report.page;
    return report;
  });
  return page;
}
