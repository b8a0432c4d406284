// Going on with a review that was left undecided.
import type { WaitingReview } from "../../pkg/catena";
import type { Catena } from "../catena";
import { t } from "../strings";
import { nameOf } from "../ui/links";

export function titleOf({ operation, path }: WaitingReview): string {
  return t.jobs[operation](nameOf(path));
}

/** The model's replies were kept, so there is no cost to ask about. */
export async function resumeReview(catena: Catena, review: WaitingReview): Promise<void> {
  await catena.jobs.run(titleOf(review), async (job) => {
    await catena.configure();
    return job.call("resume_review", { path: review.path });
  });
}

export async function discardReview(catena: Catena, { path }: WaitingReview): Promise<void> {
  await catena.jobs.run(t.home.discard, async (job) => void (await job.call("discard_review", { path })));
}
