import type { Command } from "../command.mts";
import { changedOutcome } from "../outcomes.mts";

export const index: Command = {
  summary: "Rebuild the wiki's index from its pages",
  writes: true,
  run: async ({ call, dryRun }) => changedOutcome(await call("rebuild_index", { dry_run: dryRun }), dryRun),
};
