// The part of the home view that lists what is followed.
import type { Following } from "../../pkg/catena";
import { start } from "../commands/command";
import { t } from "../strings";
import { badge, button, hint, pagedList } from "../ui/elements";
import { fileLink } from "../ui/links";
import { redrawer } from "../ui/redraw";
import { heading, type Section } from "../views/home/section";
import { refreshFollowed, unfollow } from "./commands";

export const following: Section = (el, catena) => {
  const draw = redrawer<Following>(el, ({ path, entries }) => {
    if (entries.length === 0) return;
    const head = el.createDiv("catena-row");
    heading(head, t.follow.heading, entries.length);
    button(head, t.follow.refresh, () => start(catena, refreshFollowed.run(catena))).setClass("mod-small");
    pagedList(el, entries, (row, entry) => {
      const { address, title, kind } = entry;
      row.addClass("catena-row");
      row.dataset.key = address;
      row.createSpan({ text: title || address, cls: "catena-followed", title: address, attr: { dir: "auto" } });
      badge(row, kind ? t.follow.kinds[kind] : t.follow.unknownKind, kind ? "plain" : "bad");
      button(row, t.follow.unfollow, () => unfollow(catena, entry)).setClass("mod-small");
    });
    fileLink(catena.app, hint(el, ""), path, { text: t.follow.openList });
  });
  // It fails only where reading the status fails too, and that is shown.
  return { onStatus: () => void catena.core.call("following", {}).then(draw, () => undefined) };
};
