// Draws a checked answer, with its quotes and what else the core says about it.
import type { App } from "obsidian";
import type { Answer, AnswerCitation, AnswerGap, Dispute, Turn } from "../../pkg/catena";
import type { Catena } from "../catena";
import { offerResearch } from "../follow/research";
import { compileOne } from "../jobs/compile";
import { t } from "../strings";
import { evidenceList } from "../ui/changes";
import { badge, button, disclosure, hint, warning } from "../ui/elements";
import { fileLink, fileLinks, nameOf } from "../ui/links";
import { drawNodes, placeOf } from "./nodes";
import { saveAnswer } from "./save";
import type { Work } from "./work";

export async function drawAnswer(catena: Catena, el: HTMLElement, answer: Answer, work: Work): Promise<void> {
  const { app } = catena;
  await drawText(catena, el, answer);
  if (answer.elsewhere.length > 0) links(app, el, t.ask.elsewhere, answer.elsewhere);
  for (const dispute of answer.disputes) drawDispute(app, el.createDiv("catena-warning"), dispute);
  for (const { path, sources } of answer.stale) {
    const box = warning(el, "");
    fileLink(app, box, path);
    box.appendText(` ${t.ask.stale} ${sources.map(nameOf).join(", ")}`);
  }
  for (const text of answer.warnings) warning(el, text);
  if (answer.left_out.length > 0) {
    const faults = disclosure(el, t.ask.leftOut(answer.left_out.length));
    for (const fault of answer.left_out) hint(faults, fault);
  }
  if (answer.kind !== "empty") drawReading(app, el, answer);
  for (const gap of answer.gaps) drawGap(catena, el.createDiv("catena-gap"), gap, work);
  if (answer.kind === "not_found") offerResearch(catena, el, answer.question);
  drawSaving(catena, el, answer, work);
}

/** An answer of a conversation that was reopened. */
export async function drawKeptAnswer(catena: Catena, el: HTMLElement, turn: Turn, work: Work): Promise<void> {
  await drawText(catena, el, turn);
  drawSaving(catena, el, turn, work);
}

async function drawText({ app, core }: Catena, parent: HTMLElement, turn: Turn): Promise<void> {
  const { kind = "written", answer: markdown, citations = [] } = turn;
  const nodes = await core.call("answer_nodes", { markdown });
  const el = parent.createDiv({ cls: ["catena-answer", `mod-${kind}`], attr: { role: "status" } });
  if (kind === "quotes") return drawQuotes(app, el, citations, t.ask.quotes);
  if (kind === "empty") return void el.createEl("p", { text: t.ask.empty });
  // The first paragraph says the same in English.
  if (kind === "not_found") nodes[0] = { type: "paragraph", children: [{ type: "text", text: t.ask.notFound }] };
  drawNodes(app, el, nodes, citations);
  if (citations.length > 0) drawQuotes(app, disclosure(parent, t.ask.quoted(citations.length)), citations);
}

function drawSaving(catena: Catena, el: HTMLElement, turn: Turn, work: Work): void {
  if (!turn.can_save) return;
  const [actions, saved] = [el.createDiv("catena-actions"), el.createDiv()];
  button(actions, t.ask.save, async () => {
    const page = await saveAnswer(catena, turn, work);
    if (page) fileLink(catena.app, hint(saved, `${t.ask.saved} `), page);
  });
}

function drawQuotes(app: App, el: HTMLElement, citations: AnswerCitation[], note = t.common.caveat): void {
  hint(el, note);
  const list = el.createDiv("catena-evidence");
  citations.forEach((citation, at) => {
    const figure = list.createEl("figure");
    figure.createEl("blockquote", { text: citation.quote, attr: { dir: "auto" } });
    const caption = figure.createEl("figcaption");
    fileLink(app, caption, citation.source, { text: `[${at + 1}] ${citation.title}`, ...placeOf(citation) });
    if (citation.date) caption.createSpan({ text: citation.date, cls: "catena-date" });
  });
}

function drawDispute(app: App, el: HTMLElement, { page, topic, sides, resolved }: Dispute): void {
  el.createEl("h3", { text: resolved ? t.ask.settled(topic) : t.ask.disagree(topic) });
  for (const { evidence, rejected } of sides) {
    evidenceList(app, el, evidence, true);
    if (rejected) badge(el, t.home.notChosen);
  }
  fileLinks(app, el, [page]);
}

function drawReading(app: App, parent: HTMLElement, { read, usage, model, remembered }: Answer): void {
  const el = disclosure(
    parent,
    t.ask.read(read.passages, usage.input_tokens + usage.output_tokens, usage.cost || null),
  );
  if (read.pages.length > 0) links(app, el, t.ask.pages, read.pages);
  if (read.sources.length > 0) links(app, el, t.ask.sources, read.sources);
  if (read.searches.length > 0) hint(el, t.ask.searched(read.searches));
  if (remembered.length > 0) hint(el, t.ask.steered(remembered));
  hint(el, t.ask.spent(model, usage));
}

function drawGap(catena: Catena, el: HTMLElement, { source, page, quotes }: AnswerGap, work: Work): void {
  fileLink(catena.app, hint(el, `${page ? t.ask.gap(quotes.length) : t.ask.uncompiled} `), source);
  const label = page ? t.ask.add(nameOf(page)) : t.ask.compile;
  const offer = button(el, label, async () => {
    offer.setDisabled(true);
    const done = await (page
      ? catena.jobs.run(label, (job) => work.join(job, () => job.call("add_passages", { page, source, quotes })))
      : compileOne(catena, source));
    if (done && !done.error) el.remove();
    else offer.setDisabled(false);
  }).setClass("mod-small");
}

function links(app: App, parent: HTMLElement, label: string, paths: string[]): void {
  hint(parent, label);
  fileLinks(app, parent, paths);
}
