import type { Command } from "../command.mts";
import { changeLines } from "../format.mts";

export const undo: Command = {
  summary: "Undo an operation that history lists (default: the latest)",
  operands: "[ID]",
  writes: true,
  async run({ call, operands: [id], dryRun }) {
    const report = await call("undo", { id, dry_run: dryRun });
    const title = `${dryRun ? "Would undo" : "Undid"}: ${report.undone}`;
    return { json: [report], lines: [title, ...changeLines(report, dryRun)] };
  },
};
