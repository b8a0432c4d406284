// The proposals that wait for a decision. The running job's panel, just above, has the button that opens them.
import { t } from "../../strings";
import { hint, pagedList } from "../../ui/elements";
import { redrawer } from "../../ui/redraw";
import { fileLink } from "../../ui/links";
import { heading, type Section } from "./section";

interface Waiting {
  source: string;
  title: string;
  size: string;
}

export const reviews: Section = (el, { app, jobs }) => {
  const draw = redrawer<Waiting[]>(el, (all) => {
    if (all.length === 0) return;
    heading(el, t.home.reviews, all.length);
    pagedList(el, all, (row, { source, title, size }) => {
      fileLink(app, row, source, { text: title });
      hint(row, size);
    });
  });
  return {
    onJobs: () =>
      draw(
        (jobs.current?.reviews ?? []).map(({ proposal: { source, title, pages } }) => ({
          source,
          title,
          size: t.home.proposed(pages.flatMap((page) => page.changes).length, pages.length),
        })),
      ),
  };
};
