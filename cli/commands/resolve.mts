import { CatenaError } from "../../plugin/core/errors";
import type { Command } from "../command.mts";
import { changedOutcome } from "../outcomes.mts";

export const resolve: Command = {
  summary: "Settle a dispute that status lists",
  operands: "PAGE ID",
  writes: true,
  options: {
    side: { value: "N", help: "Choose this side, counted from 1" },
    both: { help: "Keep every side" },
  },
  async run({ call, operands: [page = "", id = ""], flags, dryRun, pathOf }) {
    if (flags.has("side") === flags.has("both")) {
      throw new CatenaError("usage", 'Give either --side N or --both. "catena status" numbers the sides.');
    }
    const request = { page: pathOf(page), id, side: flags.count("side", 1), dry_run: dryRun };
    return changedOutcome(await call("resolve", request), dryRun);
  },
};
