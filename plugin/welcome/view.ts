// The first screen: from a fresh install to the first page.
import type { Welcome } from "../../pkg/catena";
import { askWiki } from "../commands/ask";
import { t } from "../strings";
import { button, hint } from "../ui/elements";
import { redrawer } from "../ui/redraw";
import { JobPanel } from "../ui/job-panel";
import { fileLinks } from "../ui/links";
import { HOME, WELCOME, openView } from "../views/open";
import { keepFresh, loader, viewOf } from "../views/view";
import { ModelStep } from "./model-step";
import { canCall, drawSourcesStep } from "./sources-step";

const QUIET_MILLISECONDS = 300;
const PAGES_SHOWN = 12;

export class WelcomeView extends viewOf(WELCOME) {
  override async onOpen(): Promise<void> {
    const { catena } = this;
    const column = this.contentEl.createDiv("catena-column");
    column.createEl("h1", { text: t.welcome.heading });
    column.createEl("p", { text: t.welcome.intro });
    const steps = column.createEl("ol", "catena-steps");
    const step = (text: string): HTMLElement => {
      const item = steps.createEl("li");
      item.createEl("h2", { text, attr: { id: `catena-step-${steps.childElementCount}` } });
      return item;
    };
    const model = step(t.welcome.model);
    this.showSources(step(t.welcome.sources));
    this.showPages(step(t.welcome.pages).createDiv());
    // The next step shows why settings cannot be read.
    await catena.settings.load().catch(() => undefined);
    this.addChild(new ModelStep(catena, model));
  }

  private showSources(el: HTMLElement): void {
    const { catena } = this;
    const [state, body] = [el.createDiv(), el.createDiv()];
    const panel = new JobPanel(catena, el);
    const draw = redrawer<[Welcome, boolean]>(body, ([found]) => drawSourcesStep(catena, body, found));
    const load = () => catena.core.call("welcome", {});
    const refresh = loader(catena, state, load, (found) => draw([found, canCall(catena)]));
    keepFresh(this, refresh, { quiet: QUIET_MILLISECONDS, waitsForJobs: true });
    this.register(catena.jobs.changed.on(() => panel.update()));
  }

  private showPages(el: HTMLElement): void {
    const { catena, app } = this;
    const draw = redrawer<string[]>(el, (pages) => {
      if (pages.length === 0) return void hint(el, t.welcome.pagesLater);
      fileLinks(app, el, pages);
      hint(el, `${t.welcome.pagesHelp} ${t.common.caveat}`);
      const actions = el.createDiv("catena-actions");
      button(actions, t.commands.openHome, () => openView(app, HOME));
      button(actions, t.ask.title, () => askWiki.run(catena));
    });
    const update = (): void => {
      const sources = catena.fileRoles.current?.sources ?? [];
      const fed = new Set([...sources.flatMap((source) => source.pages), ...sources.map((source) => source.page)]);
      draw([...fed].slice(0, PAGES_SHOWN));
    };
    this.register(catena.fileRoles.changed.on(update));
    update();
  }
}
