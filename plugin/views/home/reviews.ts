// The proposals that wait for a decision.
import type { WaitingReview } from "../../../pkg/catena";
import { discardReview, resumeReview, titleOf } from "../../jobs/reviews";
import { t } from "../../strings";
import { button, hint, pagedList } from "../../ui/elements";
import { redrawer } from "../../ui/redraw";
import { fileLink } from "../../ui/links";
import { heading, type Section } from "./section";

/** One that the running job shows. That job's panel, just above, has the button that opens it. */
interface Shown {
  path: string;
  title: string;
  size: string;
}

export const reviews: Section = (el, catena) => {
  const { app, jobs } = catena;
  let left: WaitingReview[] = [];
  const draw = redrawer<(Shown | WaitingReview)[]>(el, (all) => {
    if (all.length === 0) return;
    heading(el, t.home.reviews, all.length);
    pagedList(el, all, (row, review) => {
      row.dataset.key = review.path;
      fileLink(app, row, review.path, { text: "size" in review ? review.title : titleOf(review) });
      if ("size" in review) return void hint(row, review.size);
      const actions = row.createDiv("catena-actions");
      button(actions, t.jobs.review, () => resumeReview(catena, review)).setCta();
      button(actions, t.home.discard, () => discardReview(catena, review));
    });
  });
  const show = (): void => {
    const shown = jobs.current?.reviews.map(({ proposal: { source, title, pages } }) => ({
      path: source,
      title,
      size: t.home.proposed(pages.flatMap((page) => page.changes).length, pages.length),
    }));
    // The status that follows the job says whether it was decided.
    left = left.filter(({ path }) => !shown?.some((review) => review.path === path));
    draw(shown ?? left);
  };
  return {
    onJobs: show,
    onStatus(status) {
      left = status.reviews;
      show();
    },
  };
};
