// What lint finds, grouped by rule. A finding leads to its line, and its fix is shown before it is applied.
import type { Finding, LintReport, NextAction, RuleInfo, Severity } from "../../pkg/catena";
import type { Catena } from "../catena";
import { adopt, fixSafe, lintDeep } from "../commands/health";
import { create, revise, split } from "../commands/pages";
import { offerResearch } from "../follow/research";
import { compileOne } from "../jobs/compile";
import { fix } from "../jobs/lint";
import { retract } from "../jobs/retract";
import { t } from "../strings";
import { number } from "../strings/format";
import { ruleText } from "../strings/from-core";
import { evidenceList } from "../ui/changes";
import { badge, button, disclosure, emptyState, hint, pagedList } from "../ui/elements";
import { redraw } from "../ui/redraw";
import { SEVERITY_TONES } from "../ui/findings";
import { fileLink } from "../ui/links";
import { HEALTH, HOME, openView } from "./open";
import { keepFresh, loader, viewOf } from "./view";

const QUIET_MILLISECONDS = 2000;
/** Their findings say what a source could answer. */
const GAP_RULES = ["open-question", "wanted-source"];
const NEXT: Record<NextAction, (catena: Catena, subject: string) => Promise<unknown>> = {
  compile: (catena, path) => compileOne(catena, path),
  retract: (catena, path) => retract(catena, path),
  create: (catena, name) => create(catena, name),
  split: (catena, path) => split(catena, path),
  revise: (catena, path) => revise(catena, path, t.pages.sayOnce),
  resolve: (catena) => openView(catena.app, HOME),
};

export class HealthView extends viewOf(HEALTH) {
  override async onOpen(): Promise<void> {
    const { catena } = this;
    const column = this.contentEl.createDiv("catena-column");
    const [state, body] = [column.createDiv(), column.createDiv()];
    const draw = (report: LintReport): void => redraw(body, () => drawReport(catena, body, report));
    const load = (): Promise<LintReport> => catena.core.call("lint", { remembered: true });
    const refresh = loader(catena, state, load, draw, () => catena.jobs.current !== undefined);
    keepFresh(this, refresh, { quiet: QUIET_MILLISECONDS, waitsForJobs: true });
  }
}

function drawReport(catena: Catena, el: HTMLElement, report: LintReport): void {
  const { findings, dismissed, rules, pages } = report;
  const { error, warning, info } = report.counts;
  const safe = findings.filter((finding) => finding.fix?.safe).length;
  el.createEl("h1", { text: t.health.title });
  if (findings.length > 0) hint(el, t.health.counts(error, warning, info, pages));
  if (!report.has_schema && pages > 0) hint(el, t.health.notAdopted);
  const actions = el.createDiv("catena-actions");
  if (safe > 0) button(actions, t.health.fixCount(safe), () => fixSafe.run(catena)).setCta();
  if (pages > 0) button(actions, t.health.deepButton, () => lintDeep.run(catena));
  if (!report.has_schema && pages > 0) button(actions, t.adoption.action, () => adopt.run(catena));
  if (findings.length === 0 && pages > 0) emptyState(el, "circle-check", t.health.clean(pages));
  else if (findings.length === 0) emptyState(el, HEALTH.icon, t.health.empty);

  for (const rule of rules) {
    const own = findings.filter((finding) => finding.rule === rule.name);
    if (own.length > 0) drawGroup(catena, el, rule, own);
  }
  if (dismissed.length === 0) return;
  const list = group(el, "dismissed", t.health.dismissed, dismissed.length);
  list.addEventListener(
    "toggle",
    () => pagedList(list, dismissed, (row, finding) => drawFinding(catena, row, finding, true)),
    { once: true },
  );
}

/** Its summary holds only the title, so that it stays unfolded when its count changes. */
function group(parent: HTMLElement, key: string, title: string, count: number, severity?: Severity): HTMLElement {
  const section = parent.createEl("section", { cls: "catena-findings", attr: { "data-key": key } });
  const tally = createDiv("catena-tally");
  if (severity) badge(tally, t.health.severities[severity], SEVERITY_TONES[severity]);
  tally.createSpan({ text: number(count), cls: "catena-count" });
  const details = disclosure(section, title);
  section.append(tally);
  return details;
}

function drawGroup(catena: Catena, parent: HTMLElement, rule: RuleInfo, findings: Finding[]): void {
  const { name, severity } = rule;
  const { title, why } = ruleText(rule);
  const details = group(parent, name, title, findings.length, severity);
  const fixes = findings.filter((finding) => finding.fix).length;
  const draw = (): void => {
    hint(details, why);
    if (fixes > 1)
      button(details, t.health.fixGroup(fixes), () => fix(catena, title, { rules: [name], accept: [name] }));
    pagedList(details, findings, (row, finding) => drawFinding(catena, row, finding, false));
  };
  details.addEventListener("toggle", draw, { once: true });
}

function drawFinding(catena: Catena, row: HTMLElement, finding: Finding, isDismissed: boolean): void {
  const { id, rule, path, line, message, fix: remedy, next, quotes } = finding;
  row.dataset.key = id;
  const head = row.createDiv("catena-row");
  fileLink(catena.app, head, path, { line, text: path.replace(/\.md$/, "") });
  head.createSpan({ text: t.home.line(line), cls: "catena-count" });
  row.createEl("p", { text: message, attr: { dir: "auto" } });
  if (quotes) evidenceList(catena.app, row, quotes);
  if (remedy && !isDismissed) {
    const offer = row.createDiv("catena-hint");
    badge(offer, remedy.safe ? t.health.safe : t.health.guess, remedy.safe ? "good" : "plain");
    offer.appendText(` ${remedy.label}`);
  }
  const actions = row.createDiv("catena-actions");
  const add = (text: string, run: () => unknown): void => void button(actions, text, run).setClass("mod-small");
  if (remedy && !isDismissed) add(t.health.review, () => fix(catena, remedy.label, { rules: [rule], accept: [id] }));
  if (next && !isDismissed) add(t.health.next[next.action], () => NEXT[next.action](catena, next.subject));
  const gap = next?.action === "create" ? next.subject : GAP_RULES.includes(rule) && message;
  if (gap && !isDismissed) offerResearch(catena, actions, gap);
  const label = isDismissed ? t.health.restore : t.health.dismiss;
  add(label, () =>
    catena.jobs.run(label, (job) => job.call("dismiss", { ids: [id], restore: isDismissed }).then(() => undefined)),
  );
}
