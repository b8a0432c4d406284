// What follows a start of the app: an interrupted write is taken back, and an interrupted batch or review is offered again.
import type { Status } from "../../pkg/catena";
import type { Catena } from "../catena";
import { CatenaError } from "../core/errors";
import { t } from "../strings";
import { button } from "../ui/elements";
import { nameOf } from "../ui/links";
import { notify } from "../ui/notices";
import { BATCH_FLAG, resumeBatch } from "./compile";
import { resumeReview } from "./reviews";

export async function startUp(catena: Catena): Promise<void> {
  await catena.jobs.run(t.jobs.start, async (job) => {
    try {
      await catena.configure();
      const recovered = await job.call("recover", {});
      if (catena.app.loadLocalStorage(BATCH_FLAG)) offerBatch(catena, await job.call("status", {}));
      for (const review of await job.call("waiting_reviews", {})) {
        offer(catena, t.jobs.reviewWaits(nameOf(review.path)), t.jobs.review, () => resumeReview(catena, review));
      }
      return recovered.files.length > 0 ? { ...recovered, title: t.jobs.recovered } : undefined;
    } catch (thrown) {
      // The command line is at work, and has recovered whatever there was to recover.
      if (thrown instanceof CatenaError && thrown.code === "busy") return undefined;
      throw thrown;
    }
  });
}

function offerBatch(catena: Catena, { queued }: Status): void {
  if (queued.length === 0) return catena.app.saveLocalStorage(BATCH_FLAG, null);
  offer(catena, t.jobs.interrupted(queued.length), t.jobs.goOn, () => resumeBatch(catena));
}

function offer(catena: Catena, text: string, action: string, resume: () => Promise<unknown>): void {
  const draw = (el: HTMLElement): void => {
    el.createDiv({ text: t.name, cls: "catena-strong" });
    el.createDiv({ text });
    button(el.createDiv("catena-actions"), action, resume);
  };
  notify(catena, draw, 15_000);
}
