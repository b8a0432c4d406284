// Draws the nodes that the core made of an answer. Nothing here parses Markdown or HTML: words only become text nodes.
import { Keymap, finishRenderMath, loadMathJax, renderMath, type App } from "obsidian";
import type { AnswerCitation, AnswerNode } from "../../pkg/catena";
import { t } from "../strings";
import { badge, tool } from "../ui/elements";
import { fileLink, openFile, type Place } from "../ui/links";

export function placeOf({ line, location, quote }: AnswerCitation): Place {
  return { line: line ?? undefined, location, quote };
}

/** While an answer streams there are no `citations` yet, and its markers are plain text. */
export function drawNodes(app: App, parent: HTMLElement, nodes: AnswerNode[], citations: AnswerCitation[]): void {
  const into = (el: HTMLElement, children: AnswerNode[]): void => drawNodes(app, el, children, citations);
  const attr = { dir: "auto" };
  for (const node of nodes) {
    switch (node.type) {
      case "text":
        parent.appendText(node.text);
        break;
      case "styled":
        into(parent.createEl(node.style), node.children);
        break;
      case "code":
        parent.createEl("code", { text: node.code });
        break;
      case "math":
        void drawMath(parent.createSpan({ text: node.tex, cls: "math" }), node.tex, node.display);
        break;
      case "link":
        fileLink(app, parent, node.path, { text: node.text });
        break;
      case "marker":
        drawMarker(app, parent, node.number, citations[node.number - 1]);
        break;
      case "mark": {
        const { name, help } = t.ask.marks[node.kind];
        badge(parent, name, node.kind === "unsupported" ? "warning" : "plain").title = help;
        break;
      }
      case "paragraph":
        into(parent.createEl("p", { attr, cls: isFormula(node.children[0]) ? "catena-formula" : [] }), node.children);
        break;
      case "look_for":
        parent.createEl("p", { text: t.ask.lookFor(node.text), attr, cls: "catena-missing" });
        break;
      case "heading":
        into(parent.createEl(node.level <= 2 ? "h3" : "h4", { attr }), node.children);
        break;
      case "list": {
        const list = parent.createEl(node.start === null ? "ul" : "ol", { attr: { ...attr, start: node.start } });
        for (const item of node.items) into(list.createEl("li"), item);
        break;
      }
      case "table": {
        const table = parent.createDiv({ cls: "catena-table", attr: { tabindex: 0 } }).createEl("table", { attr });
        node.rows.forEach((cells, at) => {
          const row = table.createEl("tr");
          for (const cell of cells) into(row.createEl(at === 0 ? "th" : "td"), cell);
        });
        break;
      }
      case "callout": {
        const box = parent.createDiv({ cls: "catena-callout", attr: { "data-kind": node.kind } });
        const title = box.createEl("p", { cls: "catena-callout-title", attr });
        if (node.kind === "general") title.setText(t.ask.general);
        else into(title, node.title);
        into(box, node.children);
        break;
      }
      case "code_block": {
        const box = parent.createDiv("catena-code");
        box.createEl("pre", { attr: { tabindex: 0 } }).createEl("code", { text: node.code });
        tool(box, "copy", "", () => navigator.clipboard.writeText(node.code)).ariaLabel = t.ask.copy;
        break;
      }
    }
  }
}

function isFormula(node: AnswerNode | undefined): boolean {
  return node?.type === "math" && node.display;
}

/** The core lets through only TeX that can neither link nor load. Its source shows until MathJax is there. */
async function drawMath(el: HTMLElement, tex: string, display: boolean): Promise<void> {
  await loadMathJax();
  el.replaceChildren(renderMath(tex, display));
  await finishRenderMath();
}

function drawMarker(app: App, parent: HTMLElement, number: number, citation: AnswerCitation | undefined): void {
  // A word joiner keeps the marker on its sentence's line.
  parent.appendText("\u2060");
  const marker = parent.createEl("sup");
  const text = `[${number}]`;
  if (!citation) return marker.setText(text);
  const attr = { "aria-label": t.ask.citation(number, citation.title ?? citation.source) };
  const link = marker.createEl("a", { text, cls: "catena-link", href: "#", title: citation.quote, attr });
  link.addEventListener("click", (event) => {
    event.preventDefault();
    void openFile(app, citation.source, placeOf(citation), Keymap.isModEvent(event));
  });
}
