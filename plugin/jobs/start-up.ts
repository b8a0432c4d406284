// What follows a start of the app: an interrupted write is taken back, and an interrupted batch is offered again.
import type { Status } from "../../pkg/catena";
import type { Catena } from "../catena";
import { CatenaError } from "../core/errors";
import { t } from "../strings";
import { button } from "../ui/elements";
import { notify } from "../ui/notices";
import { BATCH_FLAG, leftOver } from "./compile";

export async function startUp(catena: Catena): Promise<void> {
  await catena.jobs.run(t.jobs.start, async (job) => {
    try {
      await catena.configure();
      const recovered = await job.call("recover", {});
      if (catena.app.loadLocalStorage(BATCH_FLAG)) offerResume(catena, await job.call("status", {}));
      return recovered.files.length > 0 ? { ...recovered, title: t.jobs.recovered } : undefined;
    } catch (thrown) {
      // The command line is at work, and has recovered whatever there was to recover.
      if (thrown instanceof CatenaError && thrown.code === "busy") return undefined;
      throw thrown;
    }
  });
}

function offerResume(catena: Catena, status: Status): void {
  if (status.queued.length === 0) return catena.app.saveLocalStorage(BATCH_FLAG, null);
  const { text, action, resume } = leftOver(catena, status);
  const draw = (el: HTMLElement): void => {
    el.createDiv({ text: t.name, cls: "catena-strong" });
    el.createDiv({ text });
    button(el.createDiv("catena-actions"), action, resume);
  };
  notify(catena, draw, 15_000);
}
