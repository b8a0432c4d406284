// Renders a note as the app does: wikilinks, callouts, math, footnotes, and then every plugin's post-processors.
import katex from "katex";
import MarkdownIt from "markdown-it";
import footnotes from "markdown-it-footnote";
import { setIcon } from "./dom.js";
import { Component } from "./events.js";

export const PROPERTIES = /^---\n[^]*?\n---\n/;
const CALLOUT_TITLE = /^\[!([\w-]+)\][+-]? */;

/** The app has MathJax, which it loads on request. */
let hasMath = false;
export const math = {
  async loadMathJax() {
    hasMath = true;
  },
  renderMath(tex, displayMode) {
    if (!hasMath) throw new Error("MathJax is not defined");
    const el = document.createElement("span");
    katex.render(tex, el, { displayMode, output: "mathml", throwOnError: false });
    return el;
  },
  async finishRenderMath() {},
};

export class MarkdownRenderChild extends Component {
  constructor(containerEl) {
    super();
    this.containerEl = containerEl;
  }
}

const markdown = new MarkdownIt({ html: true, breaks: true }).use(footnotes);
const { escapeHtml } = markdown.utils;

function addInline(name, pattern, html) {
  markdown.inline.ruler.before("link", name, (state, silent) => {
    const found = pattern.exec(state.src.slice(state.pos, state.posMax));
    if (!found) return false;
    if (!silent) state.push("html_inline", "", 0).content = html(...found.slice(1));
    state.pos += found[0].length;
    return true;
  });
}

addInline("wikilink", /^\[\[([^\]|]+)(?:\|([^\]]*))?\]\]/, (target, words) => {
  return `<a class="internal-link" data-href="${escapeHtml(target)}">${escapeHtml(words ?? target)}</a>`;
});
addInline("math", /^(\$\$?)([^$]+)\1/, (dollars, formula) => {
  const options = { output: "mathml", displayMode: dollars === "$$", throwOnError: false };
  return `<span class="math">${katex.renderToString(formula, options)}</span>`;
});

markdown.renderer.rules.footnote_ref = (tokens, at) => {
  const { id, subId, label } = tokens[at].meta;
  const number = subId > 0 ? `${id + 1}-${subId}` : id + 1;
  const link = `<a class="footnote-link" data-footref="${escapeHtml(label?.toLowerCase() ?? "")}">[${number}]</a>`;
  return `<sup class="footnote-ref" data-footnote-id="fnref-${number}" id="fnref-${number}">${link}</sup>`;
};

export const MarkdownRenderer = {
  /** A marker whose footnote is not in `text` stays plain text. */
  async render(app, text, el, sourcePath, component) {
    const { content } = Object.assign(document.createElement("template"), {
      innerHTML: markdown.render(text.replace(PROPERTIES, "")),
    });
    const sections = [...content.children].map((child) => el.createDiv({}, (section) => section.append(child)));
    for (const quote of el.findAll("blockquote")) drawCallout(quote);
    const context = { sourcePath, addChild: (child) => component.addChild(child), getSectionInfo: () => null };
    await Promise.all(sections.flatMap((section) => app.postProcessors.map((process) => process(section, context))));
  },
};

function drawCallout(quote) {
  const first = quote.firstElementChild;
  const [whole, kind] = CALLOUT_TITLE.exec(first?.firstChild?.data ?? "") ?? [];
  if (!kind) return;
  first.firstChild.data = first.firstChild.data.slice(whole.length);
  const callout = createDiv({ cls: "callout", attr: { "data-callout": kind.toLowerCase() } });
  const title = callout.createDiv("callout-title");
  const [icon, words] = [title.createDiv("callout-icon"), title.createDiv("callout-title-inner")];
  while (first.firstChild && first.firstChild.nodeName !== "BR") words.append(first.firstChild);
  if (first.firstChild) first.firstChild.remove();
  else first.remove();
  callout.createDiv("callout-content").append(...quote.childNodes);
  quote.replaceWith(callout);
  // A style sheet names the icon, so the callout must be in the document first.
  requestAnimationFrame(() => {
    setIcon(icon, getComputedStyle(callout).getPropertyValue("--callout-icon").replace("lucide-", "") || "pencil");
  });
}
