// How many findings lint has. Linting takes longer than reading the status, so it follows once edits have paused.
import { debounce } from "obsidian";
import type { LintReport, Severity } from "../../../pkg/catena";
import { t } from "../../strings";
import { badge, button, hint } from "../../ui/elements";
import { redrawer } from "../../ui/redraw";
import { SEVERITY_TONES } from "../../ui/findings";
import { HEALTH, openView } from "../open";
import { loader } from "../view";
import { heading, type Section } from "./section";

const QUIET_MILLISECONDS = 1500;
const WORDS = { error: t.home.errors, warning: t.home.warnings, info: t.home.suggestions };

export const health: Section = (el, catena, view) => {
  el.hide();
  const head = el.createDiv("catena-row");
  heading(head, t.home.health);
  button(head, t.home.findings, () => openView(catena.app, HEALTH)).setClass("mod-small");
  const [state, body] = [el.createDiv(), el.createDiv("catena-badges")];
  const draw = redrawer<[Severity, number][]>(body, (counts) => {
    if (counts.length === 0) hint(body, t.home.healthy);
    for (const [severity, count] of counts) badge(body, WORDS[severity](count), SEVERITY_TONES[severity]);
  });
  const load = (): Promise<LintReport> => catena.core.call("lint", { remembered: true, counts_only: true });
  const show = ({ counts }: LintReport): void =>
    draw((Object.entries(counts) as [Severity, number][]).filter(([, count]) => count > 0));
  const refresh = loader(catena, state, load, show);
  state.empty();
  hint(state, t.home.checking);
  let isDue = false;
  const lint = (): void => {
    // A running job's changes are not on disk yet.
    isDue = catena.jobs.current !== undefined;
    if (isDue) return;
    el.show();
    refresh();
  };
  const soon = debounce(lint, QUIET_MILLISECONDS, true);
  view.register(() => soon.cancel());
  return {
    onStatus({ pages, initialised }) {
      if (!initialised || pages === 0) {
        isDue = false;
        soon.cancel();
        el.hide();
      } else if (body.childElementCount === 0) lint();
      else soon();
    },
    onJobs: () => void (isDue && soon()),
  };
};
