// Researches a gap. A person approves the queries before they are sent, and ticks the pages before they are fetched.
import { TextAreaComponent } from "obsidian";
import type { Queries, WebResults } from "../../pkg/catena";
import type { Catena } from "../catena";
import { start, type Command } from "../commands/command";
import type { Job } from "../jobs/job";
import { openSettings } from "../settings/open";
import { t } from "../strings";
import { ask, askText } from "../ui/dialogs";
import { badge, button, checkbox, field, hint, warning } from "../ui/elements";

export const researchQuestion = {
  id: "research",
  name: t.research.command,
  icon: "telescope",
  async run(catena) {
    if (!catena.settings.current.web_search) {
      const draw = (content: HTMLElement): void => void content.createEl("p", { text: t.research.isOff });
      const choices = { settings: t.common.openSettings };
      if (await ask(catena, { title: t.research.command, draw, choices })) openSettings(catena);
      return;
    }
    const { command: title, question: label, questionHelp: help, propose: action } = t.research;
    const question = await askText(catena, { title, label, help, action, value: questionAtCursor(catena) });
    if (question) await research(catena, question);
  },
} satisfies Command;

/** A button beside a gap, once a search service is chosen. */
export function offerResearch(catena: Catena, parent: HTMLElement, question: string): void {
  if (!catena.settings.current.web_search) return;
  button(parent, t.research.offer, () => start(catena, research(catena, question))).setClass("mod-small");
}

async function research(catena: Catena, question: string): Promise<void> {
  const proposed = await inJob(catena, (job) => job.call("propose_queries", { question }));
  const queries = proposed && (await approve(catena, proposed));
  if (!queries?.length) return;
  const found = await inJob(catena, (job) => job.call("search_web", { queries }));
  const inputs = found && (await tick(catena, found));
  if (!inputs?.length) return;
  await catena.jobs.run(t.research.command, async (job) => {
    const { added, duplicates, files, warnings, error } = await job.call("add", { inputs, from_search: true });
    const title = added.length > 0 ? t.research.saved(added.length) : t.add.nothing;
    return { files, warnings: [...duplicates.map(t.add.duplicate), ...warnings], error, title, isAboutTheWeb: true };
  });
}

/** As a job, a step shows that it runs, can be cancelled, and has its failure told. No dialog holds the queue up. */
async function inJob<T>({ jobs }: Catena, step: (job: Job) => Promise<T>): Promise<T | undefined> {
  let result: T | undefined;
  await jobs.run(t.research.command, async (job) => void (result = await step(job)));
  return result;
}

async function approve(catena: Catena, { queries, service }: Queries): Promise<string[] | undefined> {
  let input: TextAreaComponent | undefined;
  const draw = (content: HTMLElement): void => {
    input = new TextAreaComponent(field(content, t.research.queries)).setValue(queries.join("\n"));
    hint(content, t.research.queriesHelp(service));
    window.setTimeout(() => input?.inputEl.focus());
  };
  const isApproved = await ask(catena, { title: t.research.queriesTitle, draw, choices: { go: t.research.search } });
  return (
    isApproved &&
    input
      ?.getValue()
      .split("\n")
      .filter((line) => line.trim())
  );
}

async function tick(catena: Catena, { results, warnings }: WebResults): Promise<string[] | undefined> {
  const boxes = new Map<string, HTMLInputElement>();
  const draw = (content: HTMLElement): void => {
    if (results.length > 0) hint(content, t.research.resultsHelp);
    for (const text of warnings) warning(content, text);
    const list = content.createEl("ul", "catena-list catena-web-results");
    for (const { url, title, snippet, saved } of results) {
      const row = list.createEl("li", { attr: { dir: "auto" } });
      const box = checkbox(row, title);
      box.disabled = Boolean(saved);
      boxes.set(url, box);
      const place = hint(row, "");
      if (saved) badge(place, t.research.have, "good");
      place.createEl("a", { text: url, href: url, attr: { target: "_blank", rel: "noopener noreferrer" } });
      hint(row, snippet);
    }
  };
  const title = results.length > 0 ? t.research.resultsTitle(results.length) : t.research.nothing;
  const choices: Record<string, string> = results.length > 0 ? { save: t.research.save } : {};
  if (!(await ask(catena, { title, draw, choices }))) return undefined;
  return [...boxes].filter(([, box]) => box.checked).map(([url]) => url);
}

/** What is selected, or else the open question that the cursor is in. */
function questionAtCursor({ app }: Catena): string {
  const editor = app.workspace.activeEditor?.editor;
  const line = editor?.getLine(editor.getCursor().line) ?? "";
  const text = editor?.getSelection() || (/[?？]\s*$/.test(line) ? line : "");
  return text
    .replace(/^\s*[-*+>] |\[\^[^\]]*\]|\[\[(?:[^\]|]*\|)?|\]\]/g, "")
    .replace(/\s+/g, " ")
    .trim();
}
