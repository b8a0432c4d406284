import type { AdoptReport } from "../../pkg/catena";
import type { Command } from "../command.mts";
import { changeLines, count, table } from "../format.mts";

export const adopt: Command = {
  summary: "Take over a wiki that another tool keeps, by writing a schema that describes it",
  writes: true,
  options: {
    wiki: { value: "DIR", help: "The folder of the pages, where the wrong one is found; . for the vault's root" },
    raw: { value: "DIR", help: "The folder of the sources" },
    "cover-all": { help: "Count every source as taken in, also those that no page names" },
  },
  async run({ call, flags, dryRun, pathOf }) {
    const [wiki, raw] = [flags.text("wiki"), flags.text("raw")];
    const report = await call("adopt", {
      wiki_folder: wiki === "." ? "" : wiki && pathOf(wiki),
      raw_folder: raw && pathOf(raw),
      cover_all: flags.has("cover-all"),
      dry_run: dryRun,
    });
    const lines = report.already
      ? [`This wiki needs no adopting. Its schema is ${report.schema}.`]
      : [...changeLines(report, dryRun), "", ...description(report)];
    return { json: [report], lines: [...lines, ...report.warnings.map((warning) => `Warning: ${warning}`)] };
  },
};

function description(report: AdoptReport): string[] {
  const { tool, pages, folders, types, language, raw_folder: raw, covered, uncovered, index, log, schema } = report;
  return [
    ...table([
      ...(tool ? [["Layout", tool]] : []),
      ["Pages", `${pages} in ${folders.map((folder) => folder || "the vault's root").join(", ")}`],
      ["Types", types.join(", ")],
      ["Language", language],
      ["Sources", `${covered} covered, ${uncovered.length} new in ${raw}`],
      ["Index", index ?? "none yet"],
      ["Log", log ?? "none yet"],
    ]),
    "",
    ...(uncovered.length > 0
      ? [`"catena compile" would take ${count(uncovered.length, "source")} that no page names.`]
      : []),
    `Correct ${schema} where it is wrong, then run "catena lint".`,
  ];
}
