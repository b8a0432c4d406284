import { CatenaError } from "../../plugin/core/errors";
import type { Command, Outcome } from "../command.mts";
import { pageOutcome, reportOutcome } from "../outcomes.mts";
import { hasTerminal } from "../review.mts";
import { MODEL_OPTIONS } from "../settings.mts";

export const review: Command = {
  summary: "Show the reviews that were left undecided, and ask about each",
  operands: "[PATH…]",
  options: { discard: { help: "Reject them unseen" }, ...MODEL_OPTIONS },
  async run({ call, flags, operands, pathOf }) {
    const waiting = (await call("waiting_reviews", {})).map(({ path }) => path);
    const paths = operands.length > 0 ? operands.map(pathOf) : waiting;
    const unknown = paths.find((path) => !waiting.includes(path));
    if (unknown) throw new CatenaError("not_found", `No review of ${unknown} is waiting.`);
    if (paths.length === 0) return { json: [], lines: ["No review is waiting."] };
    if (flags.has("discard")) {
      for (const path of paths) await call("discard_review", { path });
      return { json: [{ discarded: paths }], lines: paths.map((path) => `Discarded the review of ${path}.`) };
    }
    if (!hasTerminal())
      throw new CatenaError("usage", "A review needs a terminal. Give --discard to reject it unseen.");

    let all: Outcome = { json: [], lines: [] };
    for (const path of paths) {
      const report = await call("resume_review", { path });
      const outcome = "sources" in report ? reportOutcome(report, false) : pageOutcome(report, false);
      all = { ...outcome, json: [...all.json, ...outcome.json], lines: [...all.lines, ...outcome.lines] };
      if (outcome.exit) break;
    }
    return all;
  },
};
