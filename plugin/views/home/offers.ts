// Changed passages that stand in the place of words that the person removed or overruled.
import { compileOne } from "../../jobs/compile";
import { t } from "../../strings";
import { evidenceList } from "../../ui/changes";
import { button, hint, pagedList } from "../../ui/elements";
import { nameOf } from "../../ui/links";
import { heading, sectionOf } from "./section";

export const offers = sectionOf(
  (status) => status.corrections.filter(({ offered_by }) => offered_by),
  (el, catena, all) => {
    if (all.length === 0) return;
    heading(el, t.home.offers, all.length);
    hint(el, t.home.offersHelp);
    pagedList(el, all, (row, { page, id, evidence, offered_by }) => {
      row.dataset.key = `${page}#${id}`;
      evidenceList(catena.app, row, evidence);
      const answer = (decline: boolean): Promise<unknown> =>
        catena.jobs.run(t.jobs.correct(nameOf(page)), (job) => job.call("correct", { page, id, decline }));
      const actions = row.createDiv("catena-actions");
      button(actions, t.home.acceptOffer, async () => {
        await answer(false);
        await compileOne(catena, offered_by ?? "");
      });
      button(actions, t.home.declineOffer, () => answer(true));
    });
  },
);
