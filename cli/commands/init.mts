import type { Command } from "../command.mts";
import { changedOutcome } from "../outcomes.mts";

export const init: Command = {
  summary: "Set up the wiki's schema, index and log",
  writes: true,
  async run({ call, dryRun, settings }) {
    const outcome = changedOutcome(await call("init", { dry_run: dryRun }), dryRun);
    if (!dryRun) outcome.lines.push(`Put sources in ${settings.raw_folder}/, then run "catena compile".`);
    return outcome;
  },
};
