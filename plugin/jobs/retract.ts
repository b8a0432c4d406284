// Takes a source out of the wiki, once a person has seen which pages it fed.
import type { Catena } from "../catena";
import { t } from "../strings";
import { ask } from "../ui/dialogs";
import { pagedList } from "../ui/elements";
import { nameOf } from "../ui/links";

export async function retract(catena: Catena, path: string): Promise<void> {
  await catena.jobs.run(t.jobs.retract(nameOf(path)), async (job) => {
    const { sources } = await job.call("status", {});
    const source = sources.find((known) => known.path === path || known.page === path);
    const draw = (content: HTMLElement): void => {
      content.createEl("p", { text: t.retract.explanation });
      if (!source?.pages.length) return;
      content.createEl("p", { text: t.retract.pages });
      pagedList(content, source.pages, (row, page) => row.setText(nameOf(page))).addClass("mod-compact");
    };
    const title = t.retract.title(nameOf(path));
    // For a note that was never compiled there is nothing to confirm, and the core says why.
    if (source?.page && !(await ask(catena, { title, draw, choices: { yes: t.retract.action }, destructive: true }))) {
      return undefined;
    }
    await catena.configure();
    return job.call("retract", { paths: [source?.path ?? path], review: catena.settings.current.review_single });
  });
}
