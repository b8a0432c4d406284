import type { Command } from "../command.mts";
import { changedOutcome } from "../outcomes.mts";

export const correct: Command = {
  summary: "Accept a correction to your own text that status lists",
  operands: "PAGE ID",
  writes: true,
  async run({ call, operands: [page = "", id = ""], dryRun, pathOf }) {
    return changedOutcome(await call("correct", { page: pathOf(page), id, dry_run: dryRun }), dryRun);
  },
};
