import type { Command } from "../command.mts";
import { reportOutcome } from "../outcomes.mts";
import { REVIEW_OPTION, wantsReview } from "../review.mts";
import { MODEL_OPTIONS } from "../settings.mts";

export const retract: Command = {
  summary: "Take sources out of the wiki, with everything that rested on them",
  operands: "PATH…",
  writes: true,
  options: { ...MODEL_OPTIONS, ...REVIEW_OPTION },
  async run({ call, operands, flags, dryRun, pathOf }) {
    const request = { paths: operands.map(pathOf), review: wantsReview(flags), dry_run: dryRun };
    return reportOutcome(await call("retract", request), dryRun);
  },
};
