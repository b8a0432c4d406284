// Draws a checked answer. Nothing here renders Markdown or HTML: a model's words are only ever text nodes.
import { Keymap, type App } from "obsidian";
import type { Answer, AnswerCitation, Dispute, AnswerGap } from "../../pkg/catena";
import type { Catena } from "../catena";
import { compileOne } from "../jobs/compile";
import { t } from "../strings";
import { evidenceList } from "../ui/changes";
import { badge, button, disclosure, hint, warning } from "../ui/elements";
import { fileLink, fileLinks, nameOf, openFile, type Place } from "../ui/links";
import { saveAnswer } from "./save";

export function drawAnswer(catena: Catena, el: HTMLElement, answer: Answer): void {
  const { app } = catena;
  drawText(app, el.createDiv({ cls: ["catena-answer", `mod-${answer.kind}`], attr: { role: "status" } }), answer);
  if (answer.elsewhere.length > 0) links(app, el, t.ask.elsewhere, answer.elsewhere);
  for (const dispute of answer.disputes) drawDispute(app, el.createDiv("catena-warning"), dispute);
  for (const { path, sources } of answer.stale) {
    const box = warning(el, "");
    fileLink(app, box, path);
    box.appendText(` ${t.ask.stale} ${sources.map(nameOf).join(", ")}`);
  }
  for (const text of answer.warnings) warning(el, text);
  if (answer.kind === "written")
    drawQuotes(app, disclosure(el, t.ask.quoted(answer.citations.length)), answer.citations);
  if (answer.left_out.length > 0) {
    const faults = disclosure(el, t.ask.leftOut(answer.left_out.length));
    for (const fault of answer.left_out) hint(faults, fault);
  }
  if (answer.kind !== "empty") drawReading(app, el, answer);
  for (const gap of answer.gaps) drawGap(catena, el.createDiv("catena-gap"), gap);
  if (answer.citations.length === 0) return;

  const [actions, saved] = [el.createDiv("catena-actions"), el.createDiv()];
  button(actions, t.ask.save, async () => {
    const page = await saveAnswer(catena, answer);
    if (page) fileLink(app, hint(saved, `${t.ask.saved} `), page);
  });
}

function placeOf({ line, location }: AnswerCitation): Place {
  return { line: line ?? undefined, location };
}

function drawText(app: App, el: HTMLElement, { kind, paragraphs, citations, suggestion }: Answer): void {
  if (kind === "quotes") return drawQuotes(app, el, citations, t.ask.quotes);
  if (kind !== "written") el.createEl("p", { text: kind === "empty" ? t.ask.empty : t.ask.notFound });
  for (const { heading, sentences } of paragraphs) {
    if (heading) el.createEl("h3", { text: heading, attr: { dir: "auto" } });
    const paragraph = el.createEl("p", { attr: { dir: "auto" } });
    for (const sentence of sentences) {
      paragraph.appendText(sentence.text);
      for (const number of sentence.citations) {
        const citation = citations[number - 1];
        if (citation) drawMarker(app, paragraph, number, citation);
      }
      paragraph.appendText(" ");
    }
  }
  if (suggestion) el.createEl("p", { text: t.ask.lookFor(suggestion), attr: { dir: "auto" } });
}

function drawMarker(app: App, parent: HTMLElement, number: number, citation: AnswerCitation): void {
  const { source, title, quote } = citation;
  // A word joiner keeps the marker on its sentence's line.
  parent.appendText("\u2060");
  const attr = { "aria-label": t.ask.citation(number, title) };
  const link = parent
    .createEl("sup")
    .createEl("a", { text: `[${number}]`, cls: "catena-link", href: "#", title: quote, attr });
  link.addEventListener("click", (event) => {
    event.preventDefault();
    void openFile(app, source, placeOf(citation), Keymap.isModEvent(event));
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
  const el = disclosure(parent, t.ask.read(read.passages, usage));
  if (read.pages.length > 0) links(app, el, t.ask.pages, read.pages);
  if (read.sources.length > 0) links(app, el, t.ask.sources, read.sources);
  if (read.searches.length > 0) hint(el, t.ask.searched(read.searches));
  if (remembered.length > 0) hint(el, t.ask.steered(remembered));
  hint(el, t.ask.spent(model, usage));
}

function drawGap(catena: Catena, el: HTMLElement, { source, page, quotes }: AnswerGap): void {
  fileLink(catena.app, hint(el, `${page ? t.ask.gap(quotes.length) : t.ask.uncompiled} `), source);
  const label = page ? t.ask.add(nameOf(page)) : t.ask.compile;
  const offer = button(el, label, async () => {
    offer.setDisabled(true);
    const done = await (page
      ? catena.jobs.run(label, (job) => job.call("add_passages", { page, source, quotes }))
      : compileOne(catena, source));
    if (done && !done.error) el.remove();
    else offer.setDisabled(false);
  }).setClass("mod-small");
}

function links(app: App, parent: HTMLElement, label: string, paths: string[]): void {
  hint(parent, label);
  fileLinks(app, parent, paths);
}
