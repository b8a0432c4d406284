// The pane for the open note: what a page rests on, what a source fed, or what the wiki knows about any other note.
import type { TFile } from "obsidian";
import type { AboutNote, RelatedPage } from "../../pkg/catena";
import { start } from "../commands/command";
import { compileWithFocus } from "../commands/compile";
import { comparePage, revisePage } from "../commands/pages";
import { compileOne } from "../jobs/compile";
import { retract } from "../jobs/retract";
import { SOURCE_ACTIONS } from "../jobs/source-actions";
import { t } from "../strings";
import { badge, button, emptyState, hint, pagedList } from "../ui/elements";
import { fileLink, nameOf } from "../ui/links";
import { redraw } from "../ui/redraw";
import { stateBadge } from "../ui/summary";
import { drawDispute } from "./home/disputes";
import { heading } from "./home/section";
import { NOTE } from "./open";
import { keepFresh, loader, viewOf } from "./view";

const QUIET_MILLISECONDS = 2000;
const words = t.page.pane;

type About<Kind> = Extract<AboutNote, { kind: Kind }>;

export class NoteView extends viewOf(NOTE) {
  private readonly stateEl = this.contentEl.createDiv();
  private readonly bodyEl = this.contentEl.createDiv();
  /** The file that was last asked about. */
  private asked: TFile | null = null;

  override async onOpen(): Promise<void> {
    const { workspace } = this.app;
    const load = async (): Promise<[TFile, AboutNote] | undefined> => {
      const file = (this.asked = workspace.getActiveFile());
      return file ? [file, await this.catena.core.call("about_note", { path: file.path })] : undefined;
    };
    const refresh = loader(this.catena, this.stateEl, load, (found) => redraw(this.bodyEl, () => this.draw(found)));
    const follow = (): void => {
      if (this.containerEl.isShown() && workspace.getActiveFile() !== this.asked) refresh();
    };
    this.registerEvent(workspace.on("file-open", follow));
    this.register(this.resized.on(follow));
    const matters = (path: string): boolean => path === this.asked?.path || this.catena.fileRoles.matters(path);
    keepFresh(this, refresh, { quiet: QUIET_MILLISECONDS, waitsForJobs: true, matters });
  }

  private draw(found: [TFile, AboutNote] | undefined): void {
    if (!found) return void emptyState(this.bodyEl, NOTE.icon, words.noNote);
    const [file, about] = found;
    this.bodyEl.createEl("h1", { text: nameOf(file.path), attr: { dir: "auto" } });
    if (about.kind === "page") this.drawPage(file, about);
    else if (about.kind === "source") this.drawSource(file, about);
    else this.drawOther(file, about);
  }

  private drawPage(file: TFile, { can_revise, sources, disputes, related }: About<"page">): void {
    const { catena, bodyEl } = this;
    if (can_revise) {
      const actions = bodyEl.createDiv("catena-actions");
      button(actions, words.revise, () => start(catena, revisePage.runOn(catena, file)));
      button(actions, t.pages.compareWith, () => start(catena, comparePage.runOn(catena, file)));
    }
    const list = this.section(words.sources, sources.length);
    if (sources.length === 0) hint(list, words.noSources);
    pagedList(list, sources, (row, { path, title, quotes, stale }) => {
      row.addClass("catena-row");
      fileLink(this.app, row, path, { text: title, quote: "" });
      if (stale > 0) badge(row, words.stale(stale), "warning");
      row.createSpan({ text: t.page.quotes(quotes), cls: "catena-count" });
    }).addClass("mod-compact");
    if (disputes.length > 0) {
      pagedList(this.section(t.home.disputes, disputes.length), disputes, (row, dispute) =>
        drawDispute(catena, row, dispute),
      );
    }
    if (related.length > 0) this.drawPages(words.related, related);
  }

  private drawSource({ path }: TFile, { state, next, page, fed }: About<"source">): void {
    const { catena, bodyEl } = this;
    const row = bodyEl.createDiv("catena-row");
    fileLink(this.app, row, page, { text: t.home.summaryPage });
    stateBadge(row, state);
    if (state === "retracted") return;
    const actions = bodyEl.createDiv("catena-actions");
    if (next) button(actions, SOURCE_ACTIONS[next].text, () => SOURCE_ACTIONS[next].run(catena, path)).setCta();
    if (next !== "retract") button(actions, t.home.retract, () => retract(catena, path));
    const list = this.section(words.fed, fed.length);
    if (fed.length === 0) hint(list, t.home.fed(0));
    pagedList(list, fed, (row, { path, quotes }) => {
      row.addClass("catena-row");
      fileLink(this.app, row, path);
      row.createSpan({ text: t.page.quotes(quotes), cls: "catena-count" });
    }).addClass("mod-compact");
  }

  private drawOther(file: TFile, { can_compile, related }: About<"other">): void {
    const { catena, bodyEl } = this;
    if (can_compile) {
      const actions = bodyEl.createDiv("catena-actions");
      button(actions, t.commands.compileFile, () => compileOne(catena, file.path));
      button(actions, words.withFocus, () => start(catena, compileWithFocus.runOn(catena, file)));
    }
    if (related.length > 0) this.drawPages(words.known, related);
    else hint(bodyEl, words.nothingKnown);
  }

  private drawPages(title: string, pages: RelatedPage[]): void {
    pagedList(this.section(title, pages.length), pages, (row, { path, description }) => {
      fileLink(this.app, row, path);
      if (description) hint(row, description).setAttr("dir", "auto");
    }).addClass("mod-compact");
  }

  private section(title: string, count: number): HTMLElement {
    const section = this.bodyEl.createEl("section");
    heading(section, title, count);
    return section;
  }
}
