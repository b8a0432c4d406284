// What sync, a merge or a deletion has done to the pages.
import { parentOf } from "../../host/bytes";
import { t } from "../../strings";
import { button, hint, pagedList } from "../../ui/elements";
import { fileLink, nameOf } from "../../ui/links";
import { heading, sectionOf } from "./section";

export const missingPages = sectionOf(
  (status) => status.missing_pages,
  (el, { app: { vault } }, paths) => {
    if (paths.length === 0) return;
    heading(el, t.home.missingPages, paths.length);
    hint(el, t.home.missingPagesHelp);
    pagedList(el, paths, (row, path) => {
      row.dataset.key = path;
      const head = row.createDiv("catena-row");
      head.createDiv({ text: nameOf(path) });
      // Its sources are then incomplete, and their next compile fills it.
      button(head, t.home.writeAgain, async () => {
        const folder = parentOf(path);
        if (folder && !vault.getFolderByPath(folder)) await vault.createFolder(folder);
        await vault.create(path, "");
      }).setClass("mod-small");
    });
  },
);

export const doubledPages = sectionOf(
  (status) => status.doubled,
  (el, { app }, pages) => {
    if (pages.length === 0) return;
    heading(el, t.home.doubled, pages.length);
    hint(el, t.home.doubledHelp);
    pagedList(el, pages, (row, { path, claims, properties }) => {
      row.dataset.key = path;
      fileLink(app, row, path);
      hint(row, [...(claims > 0 ? [t.home.doubledClaims(claims)] : []), ...properties].join(", "));
    });
  },
);

export const conflictedCopies = sectionOf(
  (status) => status.conflicted_copies,
  (el, { app }, paths) => {
    if (paths.length === 0) return;
    heading(el, t.home.conflicts, paths.length);
    hint(el, t.home.conflictsHelp);
    pagedList(el, paths, (row, path) => fileLink(app, row, path));
  },
);
