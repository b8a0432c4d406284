// The first step: an agent program or a model on this computer, a provider, or none. A choice is saved at once, and sends nothing.
import { Component, Setting } from "obsidian";
import type { ModelChoice } from "../../pkg/catena";
import type { Catena } from "../catena";
import { PROGRAMS, PROVIDERS, isProgram, type Program } from "../model/providers";
import { renderConnectionTest, renderModelName } from "../settings/model-picker";
import { renderProgramPath } from "../settings/program-row";
import { switchProvider } from "../settings/switch-provider";
import { t } from "../strings";
import { button, hint, setText } from "../ui/elements";
import { redraw } from "../ui/redraw";
import { FIRST_PROVIDER, drawHostedForm } from "./hosted-form";
import { canHaveLocalServers, findLocalServers, type FoundServer } from "./local-servers";
import { whatIsSent } from "./privacy";
import { findPrograms } from "./programs";

type Way = FoundServer | Program | "hosted" | "builtin";

export class ModelStep extends Component {
  private readonly group: HTMLElement;
  private readonly search: HTMLElement;
  private readonly sent: HTMLElement;
  private servers: FoundServer[] = [];
  private programs: Program[] = [];
  private way: Way | undefined;
  /** So that looking at another way loses nothing. */
  private hosted: ModelChoice = { provider: FIRST_PROVIDER };
  private stopForm: (() => void) | undefined;
  private readonly closed = new AbortController();

  constructor(
    private readonly catena: Catena,
    el: HTMLElement,
  ) {
    super();
    this.group = el.createDiv({ cls: "catena-ways", attr: { role: "radiogroup" } });
    this.group.setAttr("aria-labelledby", el.find("h2").id);
    this.search = el.createDiv("catena-row");
    const box = el.createDiv("catena-privacy");
    box.createEl("h3", { text: t.welcome.sent });
    this.sent = box.createEl("p", { attr: { role: "status" } });
    hint(box, t.welcome.sentNoMore);
  }

  override onload(): void {
    this.register(this.catena.settings.changed.on(() => this.follow()));
    this.register(() => (this.closed.abort(), this.stopForm?.()));
    this.way = this.savedWay();
    this.draw();
    if (canHaveLocalServers()) void this.look();
  }

  private async look(): Promise<void> {
    const status = createEl("p", { text: t.welcome.looking, cls: "catena-hint", attr: { role: "status" } });
    redraw(this.search, () => this.search.append(status));
    const [found, programs] = await Promise.all([
      findLocalServers(this.catena, this.closed.signal),
      findPrograms(this.catena),
    ]);
    if (this.closed.signal.aborted) return;
    this.programs = programs;
    this.servers = found.filter(({ models }) => models.length > 0);
    const bare = found.filter(({ models }) => models.length === 0).map(({ name }) => t.welcome.noModels(name));
    status.setText(found.length > 0 ? bare.join(" ") : t.welcome.noneFound);
    if (bare.length > 0 || found.length === 0) {
      button(this.search, t.welcome.lookAgain, () => this.look()).setClass("mod-small");
    }
    // Only a model that stays on this computer is chosen unasked.
    const local = this.servers.find(({ models }) => models.some(({ remote }) => !remote));
    if (local && !this.catena.settings.current.model) return this.choose(local);
    // Someone may be typing a key by now.
    if (this.servers.length + programs.length === 0 && typeof this.way !== "object") return;
    this.way = this.savedWay();
    this.draw();
  }

  private savedWay(): Way | undefined {
    const { model } = this.catena.settings.current;
    if (!model || model.provider === "builtin") return model ? "builtin" : undefined;
    if (isProgram(model.provider)) return model.provider;
    const url = model.base_url ?? PROVIDERS[model.provider].defaultUrl;
    return this.servers.find((server) => server.provider === model.provider && server.url === url) ?? "hosted";
  }

  /** The settings tab, or another device, may choose too. */
  private follow(): void {
    const way = this.savedWay();
    const isTyping = this.way === "hosted" && typeof way === "object";
    if (way === this.way || isTyping) return this.tell();
    this.way = way;
    this.draw();
  }

  private async choose(way: Way): Promise<void> {
    const { settings } = this.catena;
    if (this.way === "hosted") this.hosted = settings.current.model ?? this.hosted;
    this.way = undefined;
    if (way === "hosted") await settings.update({ model: this.hosted });
    else if (typeof way === "object") await settings.update({ model: firstModelOf(way) });
    else await switchProvider(this.catena, "model", { provider: way });
    if (way !== "hosted" && typeof way === "string" && isProgram(way)) await this.nameFirstModel();
  }

  private async nameFirstModel(): Promise<void> {
    const { settings, core } = this.catena;
    const { model } = settings.current;
    if (!model || model.name) return;
    // The form's own rows say what is wrong with a program that lists nothing.
    const [first] = await core.call("list_models", model, { signal: this.closed.signal }).catch(() => []);
    if (!first || settings.current.model !== model) return;
    await settings.update({ model: { ...model, name: first.name } });
    this.draw();
  }

  private draw(): void {
    const words = t.welcome;
    this.stopForm?.();
    this.stopForm = undefined;
    redraw(this.group, () => {
      // One that another device has chosen is shown even if it was not found here.
      for (const program of PROGRAMS.filter((one) => one === this.way || this.programs.includes(one))) {
        const form = this.drawWay(program, words.program(PROVIDERS[program].label), words.programHelp);
        if (form) this.stopForm = this.drawProgram(form, program);
      }
      for (const server of this.servers) {
        const form = this.drawWay(server, words.local(server.name), words.localHelp(server.models.length));
        if (form) this.drawModels(form, server);
      }
      const form = this.drawWay("hosted", words.hosted, words.hostedHelp);
      if (form) this.stopForm = drawHostedForm(this.catena, form);
      this.drawWay("builtin", words.builtin, words.builtinHelp);
    });
    this.tell();
  }

  /** Returns the place for its settings, if it is the chosen one. */
  private drawWay(way: Way, title: string, help: string): HTMLElement | undefined {
    const card = this.group.createDiv({ cls: "catena-way", attr: { "data-key": title } });
    const label = card.createEl("label");
    const radio = label.createEl("input", { type: "radio", attr: { name: "catena-way" } });
    const text = label.createSpan();
    text.createSpan({ text: title, cls: "catena-strong" });
    text.createSpan({ text: help, cls: "catena-hint" });
    radio.checked = way === this.way;
    radio.addEventListener("change", () => void this.choose(way));
    card.toggleClass("is-chosen", radio.checked);
    return radio.checked ? card.createDiv("catena-way-form") : undefined;
  }

  /** Returns what ends the requests that its rows have started. */
  private drawProgram(el: HTMLElement, program: Program): () => void {
    const { catena } = this;
    const choice = (): ModelChoice => catena.settings.current.model ?? { provider: program };
    const save = (change: Partial<ModelChoice>) => catena.settings.update({ model: { ...choice(), ...change } });
    const row = (name: string, help: string): Setting => new Setting(el).setName(name).setDesc(help);
    renderProgramPath(catena, row(t.settings.programPath, t.settings.programPathHelp), program);
    const stops = [
      renderModelName(catena, row(t.settings.modelName, t.settings.modelNameHelp), choice, save),
      renderConnectionTest(catena, row(t.settings.test, t.settings.testHelp), choice),
    ];
    return () => stops.forEach((stop) => stop());
  }

  private drawModels(el: HTMLElement, { models }: FoundServer): void {
    const { settings } = this.catena;
    new Setting(el).setName(t.settings.model).addDropdown((list) => {
      list.selectEl.setAttr("aria-label", t.settings.model);
      for (const { name, remote } of models) list.addOption(name, remote ? t.welcome.inCloud(name) : name);
      list.setValue(settings.current.model?.name ?? "").onChange(async (name) => {
        const { model } = settings.current;
        if (model) await settings.update({ model: { ...model, name } });
      });
    });
  }

  private tell(): void {
    const { current } = this.catena.settings;
    const models = typeof this.way === "object" ? this.way.models : [];
    const inCloud = models.some(({ name, remote }) => remote && name === current.model?.name);
    setText(this.sent, whatIsSent(current, inCloud));
  }
}

function firstModelOf({ provider, url, models }: FoundServer): ModelChoice {
  const first = models.find(({ remote }) => !remote) ?? models[0];
  return { provider, name: first?.name, base_url: url === PROVIDERS[provider].defaultUrl ? undefined : url };
}
