// Proposals to take out of a person's own text what lost its source.
import { t } from "../../strings";
import { evidenceList, wordDiff } from "../../ui/changes";
import { button, hint, pagedList } from "../../ui/elements";
import { fileLink, nameOf, openFile } from "../../ui/links";
import { heading, sectionOf } from "./section";

export const corrections = sectionOf(
  (status) => status.corrections.filter(({ offered_by }) => !offered_by),
  (el, { app, jobs }, all) => {
    if (all.length === 0) return;
    heading(el, t.home.corrections, all.length);
    hint(el, t.home.correctionsHelp);
    pagedList(el, all, (row, { page, id, line, diff, evidence }) => {
      row.dataset.key = `${page}#${id}`;
      const head = row.createDiv("catena-row");
      fileLink(app, head, page, { line });
      head.createSpan({ text: t.home.line(line), cls: "catena-count" });
      wordDiff(row, diff);
      evidenceList(app, row, evidence);
      const actions = row.createDiv("catena-actions");
      button(actions, t.home.applyCorrection, () =>
        jobs.run(t.jobs.correct(nameOf(page)), (job) => job.call("correct", { page, id })),
      );
      button(actions, t.home.editCorrection, () => openFile(app, page, { line }));
    });
  },
);
