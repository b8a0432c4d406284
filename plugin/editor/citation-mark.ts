// A citation as a small number: its quote shows on hover, focus or tap, and a click opens the source at the passage.
import { Component, Keymap } from "obsidian";
import type { ShownCitation } from "../../pkg/catena";
import type { Catena } from "../catena";
import { start } from "../commands/command";
import { t } from "../strings";
import { warning } from "../ui/elements";
import { openQuote } from "../ui/open-quote";
import type { Citations } from "./citations";

/** Time for the pointer to cross from the number to the card. */
const LINGER_MILLISECONDS = 250;
/** Pixels between the card and the number, and between the card and the window's edge. */
const GAP = 6;

/** Makes the numbers, and keeps the one card that is open. */
export class CitationMarks extends Component {
  private open: { mark: HTMLElement; card: HTMLElement; listeners: Component } | undefined;
  private wanted: HTMLElement | undefined;
  private timer: number | undefined;

  constructor(
    private readonly catena: Catena,
    private readonly citations: Citations,
  ) {
    super();
  }

  create(path: string, label: string): HTMLElement {
    const mark = createEl("sup", { cls: "catena-cite", attr: { role: "link", tabindex: 0 } });
    const find = (): Promise<ShownCitation | undefined> => this.citations.find(path, label);
    const show = (): void => start(this.catena, this.show(mark, find));
    const follow = (event: MouseEvent | KeyboardEvent): void =>
      start(
        this.catena,
        find().then((citation) => citation && this.follow(citation, event)),
      );
    let isTouch = false;
    mark.addEventListener("pointerenter", ({ pointerType }) => pointerType !== "touch" && show());
    mark.addEventListener("pointerleave", ({ pointerType }) => pointerType !== "touch" && this.hideSoon());
    mark.addEventListener("pointerdown", ({ pointerType }) => (isTouch = pointerType === "touch"));
    // Or the editor would take the click, and open the table or the callout around the number for editing.
    mark.addEventListener("mousedown", (event) => (event.preventDefault(), event.stopPropagation()));
    mark.addEventListener("click", (event) => {
      event.preventDefault();
      event.stopPropagation();
      if (isTouch) show();
      else follow(event);
    });
    mark.addEventListener("focus", show);
    mark.addEventListener("blur", () => this.hideSoon());
    mark.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      follow(event);
    });
    return mark;
  }

  override onunload(): void {
    this.hide();
  }

  private async show(mark: HTMLElement, find: () => Promise<ShownCitation | undefined>): Promise<void> {
    window.clearTimeout(this.timer);
    if (this.open?.mark === mark) return;
    this.hide();
    this.wanted = mark;
    const citation = await find();
    if (!citation || this.wanted !== mark || this.open || !mark.isConnected) return;

    const card = this.drawCard(mark.doc.body, citation);
    placeBeside(card, mark);
    const listeners = this.addChild(new Component());
    const hideUnlessOurs = ({ target }: Event): void => {
      if (!card.contains(target as Node) && target !== mark) this.hide();
    };
    listeners.registerDomEvent(mark.doc, "pointerdown", hideUnlessOurs, true);
    listeners.registerDomEvent(mark.doc, "scroll", hideUnlessOurs, true);
    listeners.registerDomEvent(mark.doc, "keydown", () => this.hide(), true);
    this.open = { mark, card, listeners };
  }

  private drawCard(parent: HTMLElement, citation: ShownCitation): HTMLElement {
    const card = parent.createDiv({ cls: "catena-quote-card", attr: { role: "tooltip" } });
    card.createEl("blockquote", { text: citation.quote, attr: { dir: "auto" } });
    if (citation.state !== "holds") warning(card, t.page.stale[citation.state]);
    const link: HTMLElement = card.createEl(citation.state === "missing" ? "span" : "a", {
      text: citation.title,
      cls: "catena-link",
    });
    link.addEventListener("click", (event) => start(this.catena, this.follow(citation, event)));
    card.addEventListener("pointerenter", () => window.clearTimeout(this.timer));
    card.addEventListener("pointerleave", ({ pointerType }) => pointerType !== "touch" && this.hideSoon());
    return card;
  }

  private async follow({ source, quote, state }: ShownCitation, event: MouseEvent | KeyboardEvent): Promise<void> {
    if (state === "missing") return;
    this.hide();
    await openQuote(this.catena, source, quote, Keymap.isModEvent(event));
  }

  private hideSoon(): void {
    window.clearTimeout(this.timer);
    this.timer = window.setTimeout(() => this.hide(), LINGER_MILLISECONDS);
  }

  private hide(): void {
    window.clearTimeout(this.timer);
    if (this.open) {
      this.open.card.remove();
      this.removeChild(this.open.listeners);
    }
    this.open = this.wanted = undefined;
  }
}

/** Gives a mark its number, and says whether its source still has the words. */
export function labelMark(mark: HTMLElement, number: number, isStale: boolean): void {
  mark.setText(String(number));
  mark.toggleClass("is-stale", isStale);
  // Not `aria-label`, which Obsidian would show as a tooltip over the card.
  mark.setAttr("aria-description", isStale ? t.page.staleQuote : t.page.quote);
}

export function isStale(citation: ShownCitation | undefined): boolean {
  return citation !== undefined && citation.state !== "holds";
}

/** Below the mark, or above it where there is more room, and inside the window. */
function placeBeside(card: HTMLElement, mark: HTMLElement): void {
  const { innerWidth, innerHeight } = mark.win;
  const [at, { width, height }] = [mark.getBoundingClientRect(), card.getBoundingClientRect()];
  const left = Math.max(GAP, Math.min(at.left - width / 3, innerWidth - width - GAP));
  const isBelow = at.bottom + height + 2 * GAP <= innerHeight || at.top < innerHeight / 2;
  const top = isBelow ? at.bottom + GAP : Math.max(GAP, at.top - height - GAP);
  card.setCssProps({ "--catena-left": `${left}px`, "--catena-top": `${top}px` });
}
