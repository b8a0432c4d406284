import { CatenaError } from "../../plugin/core/errors";
import type { Command } from "../command.mts";
import { changedOutcome } from "../outcomes.mts";

export const resolve: Command = {
  summary: "Settle a dispute that status lists, or open it again",
  operands: "PAGE ID",
  writes: true,
  options: {
    side: { value: "N", help: "Choose this side, counted from 1" },
    both: { help: "Keep every side" },
    reopen: { help: "Open a settled dispute again" },
  },
  async run({ call, operands: [page = "", id = ""], flags, dryRun, pathOf }) {
    if (["side", "both", "reopen"].filter((name) => flags.has(name)).length !== 1) {
      throw new CatenaError("usage", 'Give one of --side N, --both and --reopen. "catena status" numbers the sides.');
    }
    const request = {
      page: pathOf(page),
      id,
      side: flags.count("side", 1),
      reopen: flags.has("reopen"),
      dry_run: dryRun,
    };
    return changedOutcome(await call("resolve", request), dryRun);
  },
};
