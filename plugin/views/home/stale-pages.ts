// Pages that quote words which their sources no longer hold.
import { t } from "../../strings";
import { hint, pagedList } from "../../ui/elements";
import { fileLink } from "../../ui/links";
import { heading, sectionOf } from "./section";

export const stalePages = sectionOf(
  (status) => status.stale,
  (el, { app }, pages) => {
    if (pages.length === 0) return;
    heading(el, t.home.stale, pages.length);
    hint(el, t.home.staleHelp);
    pagedList(el, pages, (row, { path, sources }) => {
      row.dataset.key = path;
      fileLink(app, row, path);
      const causes = hint(row, `${t.home.staleBecause} `);
      sources.forEach((source, index) => {
        if (index > 0) causes.appendText(", ");
        fileLink(app, causes, source);
      });
    });
  },
);
