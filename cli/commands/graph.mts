import type { Connection, GraphInsight, GraphRequest } from "../../pkg/catena";
import type { Command, Context, Options } from "../command.mts";
import { changeLines, count, section, table } from "../format.mts";
import { exportTo } from "./export.mts";

const SCOPE: Options = {
  folder: { value: "DIR", help: 'Only the notes in this folder; "." is the whole vault (default: the wiki)' },
  "links-only": { help: "Use written links alone, and infer no edges" },
};

export const graph: Command = {
  summary: "Show the communities, hubs, bridges and gaps of any folder of notes",
  options: {
    ...SCOPE,
    limit: { value: "N", help: "How many of each to list (default: 10)" },
    seed: { value: "N", help: "Seeds the search for communities (default: 1)" },
    edges: { help: "With --json, also list every node and edge" },
    report: { help: "Write the report note into the wiki" },
    graphml: { value: "FILE", help: "Write the graph as GraphML" },
    force: { help: "With --graphml, overwrite a file that no export wrote" },
    "dry-run": { help: "Show what would change, and write nothing" },
  },
  async run(context) {
    const { call, flags, dryRun } = context;
    const request = { ...scopeOf(context), seed: flags.count("seed"), limit: flags.count("limit", 1) };
    const insight = await call("graph", { ...request, map: flags.has("edges") });
    const lines = insightLines(insight, request.limit ?? 10);
    const file = flags.text("graphml");
    const graphml = file ? await exportTo(context, file, { ...request, format: "graphml" }) : undefined;
    if (graphml) lines.push("", ...graphml.lines);
    const report = flags.has("report") ? await call("graph_report", { graph: request, dry_run: dryRun }) : undefined;
    if (report) lines.push("", ...changeLines(report, dryRun));
    return { json: [{ ...insight, graphml: graphml?.json, report: report?.path, changed: report?.changed }], lines };
  },
};

export const path: Command = {
  summary: "Show the way from one page to another, with the sentence behind each step",
  operands: "FROM TO",
  options: SCOPE,
  async run(context) {
    const [from = "", to = ""] = context.operands;
    const found = await context.call("graph_path", { from, to, ...scopeOf(context) });
    const lines = found.steps?.flatMap(connectionLines) ?? [`Nothing connects ${found.from} and ${found.to}.`];
    return { json: [found], lines: lines.length > 0 ? lines : [`Both are ${found.from}.`] };
  },
};

function scopeOf({ flags, pathOf }: Context): Pick<GraphRequest, "folder" | "inferred"> {
  const folder = flags.text("folder");
  return { folder: folder && pathOf(folder), inferred: !flags.has("links-only") };
}

function insightLines(insight: GraphInsight, limit: number): string[] {
  const { pages, links, inferred, modularity, communities, hubs, bridges, surprises, relations, gaps } = insight;
  if (pages === 0) return ["There are no notes here. Give the folder with --vault."];
  const groups = communities.filter((community) => community.pages.length > 1);
  const sizes = groups.slice(0, limit).map((group) => [count(group.pages.length, "page"), group.label]);
  const joined = (joins: number[]): string => joins.map((at) => communities[at]?.label).join(" | ");
  const stated = relations.slice(0, limit).flatMap(({ relation }) => relation ?? []);
  return [
    `${count(pages, "page")}, ${count(links, "written link")} and ${count(inferred, "inferred edge")}.`,
    ...section(`Communities (${groups.length}, modularity ${modularity.toFixed(3)})`, table(sizes)),
    ...section("Hubs", table(hubs.map((hub) => [count(hub.degree, "link"), hub.path]))),
    ...section(
      "Bridges",
      bridges.flatMap((bridge) => [bridge.path, `  joins ${joined(bridge.joins)}`]),
    ),
    ...section("Surprising connections", surprises.flatMap(connectionLines)),
    ...section(
      `Stated relations (${relations.length})`,
      stated.map(({ subject, name, object }) => `${subject}  ${name}  ${object}`),
    ),
    ...section(
      "Questions worth asking",
      gaps.map(({ question, reason }) => `${question} ${reason}`),
    ),
  ];
}

function connectionLines({ from, to, kind, relation, page, line, sentence, citations }: Connection): string[] {
  const how = {
    link: "written link",
    mention: "inferred from a mention",
    shared_passage: "inferred from a shared quote",
  };
  return [
    `${from} → ${to} (${[how[kind], relation?.name].filter(Boolean).join(", ")})`,
    `  ${sentence} (${page}:${line})`,
    ...citations.map(({ source, quote }) => `    ${source}: “${quote}”`),
  ];
}
