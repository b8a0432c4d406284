// The words beside the map. Everything that the map shows can be reached here by keyboard.
import type { App } from "obsidian";
import type { Connection, GapKind, GraphInsight, GraphMap, GraphPath } from "../../../pkg/catena";
import { colourOf } from "../../map/colours";
import { isLarge, type Neighbour } from "../../map/neighbours";
import { t } from "../../strings";
import { badge, button, disclosure, hint, pagedList } from "../../ui/elements";
import { fileLink } from "../../ui/links";

const NEED_SOURCES: GapKind[] = ["dispute", "missing_page", "single_source"];

export interface PanelActions {
  select(node: number): void;
  mark(nodes: number[] | undefined): void;
  connect(from: string, to: string): void;
  back(): void;
  offerResearch(parent: HTMLElement, question: string): void;
}

export class Panel {
  private readonly positions: Map<string, number>;

  constructor(
    private readonly app: App,
    private readonly el: HTMLElement,
    private readonly insight: GraphInsight,
    private readonly map: GraphMap,
    private readonly actions: PanelActions,
  ) {
    this.positions = new Map(map.nodes.map(({ path }, at) => [path, at]));
  }

  nodeOf(path: string): number {
    return this.positions.get(path) ?? -1;
  }

  showAll(): void {
    const { pages, links, inferred, communities, hubs, bridges, surprises, relations, gaps } = this.insight;
    this.el.empty();
    hint(this.el, `${t.map.counts(pages, links, inferred)} ${isLarge(this.map) ? t.map.largeHelp : t.map.help}`);
    const groups = communities.filter((community) => community.pages.length > 1);
    this.section(t.map.communities, groups, true, (row, community) => {
      const name = this.action(row, community.label, () => {
        const wasPressed = name.ariaPressed === "true";
        for (const other of this.el.querySelectorAll("[aria-pressed]")) other.ariaPressed = "false";
        name.ariaPressed = String(!wasPressed);
        this.el.querySelector(".catena-members")?.remove();
        if (!wasPressed) {
          const members = row.createDiv("catena-members");
          pagedList(members, community.pages, (member, path) => this.page(member, path)).addClass("mod-compact");
        }
        this.actions.mark(wasPressed ? undefined : community.pages.map((path) => this.nodeOf(path)));
      });
      name.ariaPressed = "false";
      this.swatch(name, communities.indexOf(community));
      row.createSpan({ text: t.map.pages(community.pages.length), cls: "catena-count" });
    });
    this.section(t.map.hubs, hubs, true, (row, { path, degree }) => {
      this.page(row, path);
      row.createSpan({ text: t.map.links(degree), cls: "catena-count" });
    });
    this.section(t.map.bridges, bridges, false, (row, { path, joins }) => {
      this.page(row, path);
      hint(row, t.map.joins(joins.map((at) => communities[at]?.label ?? "")));
    });
    this.section(t.map.surprises, surprises, false, (row, edge) => this.connection(row, edge));
    this.section(t.map.relations, relations, false, (row, edge) => this.connection(row, edge));
    this.section(t.map.gaps, gaps, true, (row, { kind, question, reason, pages: about }) => {
      this.action(row, question, () => this.actions.mark(about.map((path) => this.nodeOf(path))));
      hint(row, reason);
      if (NEED_SOURCES.includes(kind)) this.actions.offerResearch(row, question);
    });
  }

  showPage(at: number, neighbours: Neighbour[]): void {
    const node = this.map.nodes[at];
    const el = this.restart();
    if (!node) return;
    fileLink(this.app, el.createEl("h2"), node.path, { text: node.title });
    this.swatch(hint(el, this.insight.communities[node.community]?.label ?? ""), node.community);
    if (neighbours.length === 0) hint(el, t.map.alone);
    pagedList(el, neighbours, (row, { node: other, edge }) => {
      const path = this.map.nodes[other]?.path ?? "";
      const line = row.createDiv("catena-row");
      const words = line.createDiv();
      this.page(words, path);
      if (edge.kind !== "link") badge(words, t.map.inferred);
      const [from = "", to = ""] = [edge.from, edge.to].map((end) => this.map.nodes[end]?.title);
      if (edge.relation) hint(words, t.map.relation(from, edge.relation, to));
      button(line, t.map.why, () => this.actions.connect(node.path, path)).setClass("mod-small");
    }).addClass("mod-compact");
  }

  /** Returns the nodes on the path. */
  showPath({ from, to, steps }: GraphPath): number[] {
    const el = this.restart();
    el.createEl("h2", { text: t.map.path(this.titleOf(from), this.titleOf(to)) });
    if (steps) pagedList(el, steps, (row, step) => this.connection(row, step));
    else hint(el, t.map.noPath);
    if (steps?.some(({ citations }) => citations.length > 0)) hint(el, t.common.caveat);
    return [from, to, ...(steps ?? []).map((step) => step.to)].map((path) => this.nodeOf(path));
  }

  /** Empties the panel but for the way back, which takes the keyboard if the panel had it. */
  restart(): HTMLElement {
    const hadFocus = this.el.contains(this.el.doc.activeElement);
    this.el.empty();
    const back = this.action(this.el.createEl("p"), t.map.back, () => this.actions.back());
    if (hadFocus) back.focus();
    return this.el;
  }

  private section<Item>(
    title: string,
    items: Item[],
    open: boolean,
    draw: (row: HTMLElement, item: Item) => void,
  ): void {
    if (items.length === 0) return;
    const details = disclosure(this.el, title);
    details.open = open;
    pagedList(details, items, draw).addClass("mod-compact");
  }

  private connection(
    row: HTMLElement,
    { from, to, kind, relation, page, line, sentence, citations }: Connection,
  ): void {
    const ends = row.createDiv();
    this.page(ends, from);
    ends.createSpan({ text: " → " });
    this.page(ends, to);
    badge(ends, t.map.kinds[kind], kind === "link" ? "plain" : "warning");
    if (relation) {
      const { subject, name, object } = relation;
      badge(ends, t.map.relation(this.titleOf(subject), name, this.titleOf(object)), "accent");
    }
    fileLink(this.app, row.createEl("p", { text: `${sentence} ` }), page, { text: t.map.line(line), line });
    for (const { source, location, quote } of citations)
      fileLink(this.app, hint(row, `“${quote}” `), source, { location });
  }

  private page(parent: HTMLElement, path: string): void {
    this.action(parent, this.titleOf(path), () => this.actions.select(this.nodeOf(path)));
  }

  private titleOf(path: string): string {
    return this.map.nodes[this.nodeOf(path)]?.title ?? path;
  }

  private action(parent: HTMLElement, text: string, run: () => void): HTMLElement {
    const element = parent.createEl("a", { text, cls: "catena-link", href: "#", attr: { role: "button" } });
    element.addEventListener("click", (event) => (event.preventDefault(), run()));
    element.addEventListener("keydown", (event) => event.key === " " && (event.preventDefault(), run()));
    return element;
  }

  private swatch(parent: HTMLElement, community: number): void {
    const colour = colourOf(community, this.insight.communities[community]?.pages.length ?? 0);
    const swatch = parent.createSpan("catena-swatch");
    swatch.style.setProperty("--catena-colour", colour);
    parent.prepend(swatch);
  }
}
