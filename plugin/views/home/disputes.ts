// Where sources disagree: each side with its quotes and their dates.
import type { Dispute } from "../../../pkg/catena";
import type { Catena } from "../../catena";
import { t } from "../../strings";
import { evidenceList } from "../../ui/changes";
import { badge, button, disclosure, hint, pagedList } from "../../ui/elements";
import { fileLink } from "../../ui/links";
import { heading, sectionOf } from "./section";

export const disputes = sectionOf(
  (status) => status.disputes,
  (el, catena, all) => {
    if (all.length === 0) return;
    const open = all.filter((dispute) => !dispute.resolved);
    const resolved = all.filter((dispute) => dispute.resolved);
    const draw = (row: HTMLElement, dispute: Dispute): void => drawDispute(catena, row, dispute);
    heading(el, t.home.disputes, open.length);
    if (open.length > 0) hint(el, t.home.disputesHelp);
    pagedList(el, open, draw);
    if (resolved.length > 0) pagedList(disclosure(el, t.home.resolved(resolved.length)), resolved, draw);
  },
);

let sidesDrawn = 0;

export function drawDispute(catena: Catena, row: HTMLElement, { page, id, topic, sides, resolved }: Dispute): void {
  const resolve = async (side?: number): Promise<void> => {
    // The job may wait behind another, and a dispute is settled only once.
    const buttons = [...row.querySelectorAll("button")];
    for (const choice of buttons) choice.disabled = true;
    const summary = await catena.jobs.run(t.jobs.resolve(topic), (job) => job.call("resolve", { page, id, side }));
    if (!summary || summary.error) for (const choice of buttons) choice.disabled = false;
  };
  row.dataset.key = `${page}#${id}`;
  row.createEl("h3", { text: topic, attr: { dir: "auto" } });
  fileLink(catena.app, row, page);
  const cards = row.createDiv("catena-sides");
  sides.forEach((side, index) => {
    const card = cards.createDiv("catena-card");
    const claim = card.createEl("p", { text: side.text, attr: { dir: "auto", id: `catena-side-${++sidesDrawn}` } });
    evidenceList(catena.app, card, side.evidence, true);
    if (side.rejected) badge(card, t.home.notChosen);
    if (!resolved) button(card, t.home.choose, () => resolve(index + 1)).buttonEl.setAttr("aria-describedby", claim.id);
  });
  const actions = row.createDiv("catena-actions");
  const reopen = (): Promise<unknown> =>
    catena.jobs.run(t.home.reopening(topic), (job) => job.call("resolve", { page, id, reopen: true }));
  if (resolved) button(actions, t.home.reopen, reopen);
  else button(actions, sides.length > 2 ? t.home.keepAll : t.home.keepBoth, resolve);
}
