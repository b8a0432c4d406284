// Every source with its state and the pages that it fed. Those that need something come first.
import { DropdownComponent, SearchComponent } from "obsidian";
import type { SourceState, SourceStatus } from "../../../pkg/catena";
import type { Catena } from "../../catena";
import { parentOf } from "../../host/bytes";
import { retract } from "../../jobs/retract";
import { SOURCE_ACTIONS } from "../../jobs/source-actions";
import { t } from "../../strings";
import { button, disclosure, hint, pagedList } from "../../ui/elements";
import { redraw } from "../../ui/redraw";
import { fileLink, fileLinks } from "../../ui/links";
import { stateBadge } from "../../ui/summary";
import { heading, type Section } from "./section";

const ORDER: SourceState[] = [
  "missing",
  "held",
  "incomplete",
  "changed",
  "new",
  "renamed",
  "partial",
  "unreadable",
  "draft",
  "compiled",
  "duplicate",
  "covered",
  "retracted",
];

/** With fewer sources than this, filters are only clutter. */
const FILTER_FROM = 8;

export const sources: Section = (el, catena) => {
  el.hide();
  heading(el, t.home.sources);
  const filters = el.createDiv("catena-filters");
  const search = new SearchComponent(filters).setPlaceholder(t.home.filter);
  search.inputEl.setAttr("aria-label", t.home.filter);
  const state = new DropdownComponent(filters);
  state.selectEl.setAttr("aria-label", t.home.stateFilter);
  const list = el.createDiv();
  let groups: [SourceState, SourceStatus[]][] = [];

  const draw = (): void => {
    const query = search.getValue().trim().normalize().toLowerCase();
    const ofState = groups.flatMap(([name, group]) => (["", name].includes(state.getValue()) ? group : []));
    const matching = ofState.filter((source) => source.path.toLowerCase().includes(query));
    if (matching.length === 0) hint(list, groups.length === 0 ? t.home.noSources : t.home.noMatch);
    pagedList(list, matching, (row, source) => drawSource(catena, row, source));
  };
  search.onChange(() => redraw(list, draw));
  state.onChange(() => redraw(list, draw));

  return {
    onStatus({ sources: all }) {
      groups = ORDER.map((name) => [name, all.filter((source) => source.status === name)]);
      groups = groups.filter(([, group]) => group.length > 0);
      const chosen = state.getValue();
      state.selectEl.empty();
      state.addOption("", t.home.allStates(all.length));
      for (const [name, group] of groups) state.addOption(name, t.home.ofState(t.states[name], group.length));
      state.setValue(groups.some(([name]) => name === chosen) ? chosen : "");
      filters.toggle(all.length >= FILTER_FROM || search.getValue() !== "" || state.getValue() !== "");
      el.show();
      redraw(list, draw);
    },
  };
};

let rows = 0;

function drawSource(catena: Catena, row: HTMLElement, source: SourceStatus): void {
  const { app } = catena;
  const { path, status, next, page, pages, detail } = source;
  row.dataset.key = path;
  const head = row.createDiv("catena-row");
  const name = head.createDiv();
  const link = fileLink(app, name, path);
  link.id = `catena-source-${++rows}`;
  // In a folder of folders, many sources may share a name.
  const folder = parentOf(path).split("/").slice(1).join("/");
  if (folder) name.createDiv({ text: folder, cls: "catena-hint" });
  const action = (parent: HTMLElement, text: string, run: () => unknown): void =>
    button(parent, text, run).setClass("mod-small").buttonEl.setAttr("aria-describedby", link.id);
  stateBadge(head, status);
  if (detail) hint(row, detail);
  if (next) action(head, SOURCE_ACTIONS[next].text, () => SOURCE_ACTIONS[next].run(catena, path));
  // A duplicate or a held source names the page of the one that it repeats.
  if (!page || status === "retracted" || (pages.length === 0 && ["duplicate", "held"].includes(status))) return;
  disclosure(row, t.home.fed(pages.length), (fed) => {
    fileLink(app, fileLinks(app, fed, pages), page, { text: t.home.summaryPage });
    if (next !== "retract") action(fed, t.home.retract, () => retract(catena, path));
  });
}
