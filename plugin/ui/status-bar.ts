// The status bar's item: the running job, or what the current note fed, or else the way to the home view.
import { Component, setIcon, setTooltip } from "obsidian";
import type { Catena } from "../catena";
import { showFedPages } from "../commands/compile";
import { t } from "../strings";
import { HOME, openView } from "../views/open";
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
    return { job, file, fed: job ? undefined : fileRoles.fedBy(file?.path) };
  }

  private update(): void {
    const { job, fed } = this.subject;
    const text = job ? describe(job) : fed ? t.home.fed(fed.pages.length) : "";
    setText(this.text, text);
    setTooltip(this.el, text ? `${t.name}: ${text}` : t.name, { placement: "top" });
  }

  private press(): Promise<unknown> {
    const { file, fed } = this.subject;
    return file && fed ? showFedPages.runOn(this.catena, file) : openView(this.catena.app, HOME);
  }
}
