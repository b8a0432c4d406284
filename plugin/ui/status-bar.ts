// The status bar's item: the running job, what the current note fed or rests on, or else the way to the home view.
import { Component, setIcon, setTooltip } from "obsidian";
import type { Catena } from "../catena";
import { showFedPages } from "../commands/compile";
import { t } from "../strings";
import { HOME, NOTE, openView } from "../views/open";
import { setText } from "./elements";
import { describe } from "./job-panel";

export class StatusBar extends Component {
  private readonly text = createSpan("catena-status-text");

  constructor(
    private readonly catena: Catena,
    private readonly el: HTMLElement,
  ) {
    super();
  }

  override onload(): void {
    const { catena, el } = this;
    el.addClass("mod-clickable", "catena-status");
    el.setAttrs({ role: "button", tabindex: 0 });
    setIcon(el.createSpan("status-bar-item-icon"), HOME.icon);
    el.append(this.text);
    this.registerDomEvent(el, "click", () => void this.press());
    this.registerDomEvent(el, "keydown", ({ key }) => void ((key === "Enter" || key === " ") && this.press()));
    this.register(catena.jobs.changed.on(() => this.update()));
    this.register(catena.fileRoles.changed.on(() => this.update()));
    this.registerEvent(catena.app.workspace.on("file-open", () => this.update()));
    this.update();
  }

  private get subject() {
    const { app, jobs, fileRoles } = this.catena;
    const file = app.workspace.getActiveFile();
    const job = jobs.current?.progress ? jobs.current : undefined;
    const path = job ? undefined : file?.path;
    return { job, file, fed: fileRoles.fedBy(path), sources: path ? fileRoles.sourcesOf(path) : 0 };
  }

  private update(): void {
    const { job, fed, sources } = this.subject;
    const ofNote = fed ? t.home.fed(fed.pages.length) : sources > 0 ? t.page.pane.from(sources) : "";
    const text = job ? describe(job) : ofNote;
    setText(this.text, text);
    setTooltip(this.el, text ? `${t.name}: ${text}` : t.name, { placement: "top" });
  }

  private press(): Promise<unknown> {
    const { file, fed, sources } = this.subject;
    return file && fed ? showFedPages.runOn(this.catena, file) : openView(this.catena.app, sources > 0 ? NOTE : HOME);
  }
}
