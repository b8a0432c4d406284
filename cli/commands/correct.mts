import type { Command } from "../command.mts";
import { changedOutcome } from "../outcomes.mts";

export const correct: Command = {
  summary: "Accept a correction, or an offered passage, that status lists",
  operands: "PAGE ID",
  writes: true,
  options: { decline: { help: "Keep an offered passage out" } },
  async run({ call, operands: [page = "", id = ""], flags, dryRun, pathOf }) {
    return changedOutcome(
      await call("correct", { page: pathOf(page), id, decline: flags.has("decline"), dry_run: dryRun }),
      dryRun,
    );
  },
};
