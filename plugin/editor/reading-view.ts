// Gives rendered Markdown the look of Live Preview: all of Reading view, and the tables and callouts that the editor
// draws apart from the note. Those cannot see the note's footnotes, so their markers arrive as plain text.
import { MarkdownRenderChild, type App, type MarkdownPostProcessor } from "obsidian";
import { openNotes } from "../host/open-notes";
import { isStale, labelMark, type CitationMarks } from "./citation-mark";
import type { Citations } from "./citations";
import { lastSentenceStart, layoutOf, markersIn } from "./layout";

const RESOLVED_MARKER = "sup.footnote-ref > a[data-footref]";

export function readingView(app: App, citations: Citations, marks: CitationMarks): MarkdownPostProcessor {
  // Each section of a page asks for the same numbers.
  let last = { text: "", numbers: layoutOf("").numbers };
  const numbersOf = async (path: string): Promise<Map<string, number>> => {
    const file = app.vault.getFileByPath(path);
    const text = openNotes(app).get(path)?.editor.getValue() ?? (file ? await app.vault.cachedRead(file) : "");
    if (text !== last.text) last = { text, numbers: layoutOf(text).numbers };
    return last.numbers;
  };

  return async (el, context) => {
    if (!el.querySelector(RESOLVED_MARKER) && !el.textContent?.includes("[^")) return;
    const path = context.sourcePath;
    const numbers = await numbersOf(path);
    const placed = placeMarks(el, numbers, (label) => marks.create(path, label));
    if (placed.size === 0) return;
    const child = new MarkdownRenderChild(el);
    const refresh = async (): Promise<void> => dress(placed, await numbersOf(path), citations, path);
    child.register(citations.changed.on((changed) => (changed === undefined || changed === path) && void refresh()));
    context.addChild(child);
    dress(placed, numbers, citations, path);
  };
}

/** Puts a mark in place of each citation's marker, and returns the marks with their labels. */
function placeMarks(
  el: HTMLElement,
  numbers: Map<string, number>,
  create: (label: string) => HTMLElement,
): Map<HTMLElement, string> {
  const placed = new Map<HTMLElement, string>();
  const replace = (marker: ChildNode, label: string): HTMLElement => {
    const mark = create(label);
    marker.replaceWith(mark);
    placed.set(mark, label);
    return mark;
  };
  for (const link of el.findAll(RESOLVED_MARKER)) {
    const [marker, label] = [link.parentElement, link.dataset.footref?.toLowerCase() ?? ""];
    if (!marker || !numbers.has(label)) continue;
    // The list of footnotes links back by these.
    replace(marker, label).setAttrs({ id: marker.id || null, "data-footnote-id": marker.dataset.footnoteId ?? null });
  }
  for (const node of textNodesOf(el)) {
    for (const { from, to, label } of markersIn(node.data).reverse()) {
      if (!numbers.has(label)) continue;
      node.splitText(to);
      replace(node.splitText(from), label);
    }
  }
  el.normalize();
  return placed;
}

function textNodesOf(el: HTMLElement): Text[] {
  const nodes: Text[] = [];
  const walker = el.doc.createTreeWalker(el, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) nodes.push(walker.currentNode as Text);
  return nodes.filter((node) => node.data.includes("[^") && !node.parentElement?.closest("code, pre, .math"));
}

/** Numbers the marks, and shows which claims are inferred and which are stale. */
function dress(
  placed: Map<HTMLElement, string>,
  numbers: Map<string, number>,
  citations: Citations,
  path: string,
): void {
  const known = citations.of(path);
  for (const [mark, label] of placed) {
    const number = numbers.get(label);
    if (number) labelMark(mark, number, isStale(known.get(label)));
  }
  for (const mark of placed.keys()) {
    // The first mark of a run speaks for it.
    if (isMark(mark.previousSibling)) continue;
    let isRunStale = false;
    for (let next: Node | null = mark; isMark(next); next = next.nextSibling) isRunStale ||= next.hasClass("is-stale");
    const word = /^\((.+)\)$/.exec(mark.previousSibling?.textContent ?? "")?.[1]?.toLowerCase() ?? "";
    const emphasis = mark.previousSibling?.nodeName === "EM" ? (mark.previousSibling as HTMLElement) : undefined;
    const inference = emphasis && citations.inferenceWords.has(word) ? emphasis : undefined;
    inference?.addClass("catena-inference");
    underline(inference ?? mark, isRunStale);
  }
}

function isMark(node: Node | null): node is HTMLElement {
  return node !== null && node.instanceOf(HTMLElement) && node.hasClass("catena-cite");
}

/** Marks the sentence that ends before `end` as stale, or takes that off again. */
function underline(end: HTMLElement, isStale: boolean): void {
  const before = end.previousSibling;
  if (before?.instanceOf(HTMLElement) && before.hasClass("catena-claim")) {
    before.toggleClass("catena-stale", isStale);
    return;
  }
  if (!isStale) return;
  const claim = createSpan({ cls: ["catena-claim", "catena-stale"] });
  for (let node = before; node && !isMark(node); node = end.previousSibling) {
    // A letter stands for the words that follow, so that a sentence can end at the end of a node.
    const text = `${node.textContent}${claim.textContent?.trim() ? "x" : ""}`;
    const start = lastSentenceStart(text);
    const endsEarlierSentence = text.slice(0, start).trim() !== "";
    if (node.nodeType !== Node.TEXT_NODE) {
      if (endsEarlierSentence) break;
      claim.prepend(node);
    } else if (endsEarlierSentence || isMark(node.previousSibling)) {
      claim.prepend((node as Text).splitText(start));
      break;
    } else {
      claim.prepend(node);
    }
  }
  end.before(claim);
}
