import type { RefreshOptions, RefreshReport } from "../../pkg/catena";
import { endingOf, type Command, type Context, type Options, type Outcome } from "../command.mts";
import { changeLines, count, table, warningLines } from "../format.mts";
import { located } from "./add.mts";

const OPTIONS: Options = {
  limit: { value: "N", help: "Start with the newest N entries, threads or messages (default: 20)" },
  "hn-api": { value: "URL", help: "Use this in place of Hacker News's search API" },
  "notion-api": { value: "URL", help: "Use this in place of Notion's API" },
};

export const follow: Command = {
  summary:
    "Follow a feed, a page, hn:WORDS, a git repository, a Notion page or a mail folder; or list what is followed",
  operands: "[WHAT…]",
  writes: true,
  options: { full: { help: "Save each feed entry from its page, for feeds that carry only summaries" }, ...OPTIONS },
  async run(context) {
    const { call, operands, flags, dryRun } = context;
    if (operands.length === 0) return list(context);
    const request = { addresses: operands.map(located), full: flags.has("full"), options: optionsOf(context) };
    const report = await call("follow", request);
    const outcome = outcomeOf(report, dryRun);
    const verb = dryRun ? "Would follow" : "Following";
    return { ...outcome, lines: [...report.refreshed.map((address) => `${verb} ${address}`), ...outcome.lines] };
  },
};

export const unfollow: Command = {
  summary: "Stop following something, by its address or title. Its sources stay",
  operands: "WHAT…",
  writes: true,
  async run({ call, operands, dryRun }) {
    const report = await call("unfollow", { names: await namesOf({ call, operands }), dry_run: dryRun });
    return { json: [report], lines: changeLines(report, dryRun) };
  },
};

export const refresh: Command = {
  summary: "Save what is new or changed in everything that is followed, or in what you name",
  operands: "[WHAT…]",
  writes: true,
  options: OPTIONS,
  async run(context) {
    const report = await context.call("refresh", { names: await namesOf(context), options: optionsOf(context) });
    const isIdle = report.refreshed.length === 0 && !report.error;
    return isIdle ? { json: [report], lines: [NOTHING_FOLLOWED] } : outcomeOf(report, context.dryRun);
  },
};

const NOTHING_FOLLOWED = 'Nothing is followed. Start with "catena follow ADDRESS".';

async function list({ call }: Context): Promise<Outcome> {
  const following = await call("following", {});
  const rows = following.entries.map(({ address, title, kind }) => [address, kind ? title : "(not an address)"]);
  return { json: [following], lines: rows.length > 0 ? table(rows) : [NOTHING_FOLLOWED] };
}

/** A title comes before a folder of the same name. */
async function namesOf({ call, operands }: Pick<Context, "call" | "operands">): Promise<string[]> {
  if (operands.length === 0) return [];
  const titles = (await call("following", {})).entries.map(({ title }) => title.toLowerCase());
  return operands.map((name) => (titles.includes(name.toLowerCase()) ? name : located(name)));
}

function optionsOf({ flags, dryRun }: Context): RefreshOptions {
  const [hn_api, notion_api] = [flags.text("hn-api"), flags.text("notion-api")];
  return { limit: flags.count("limit", 1), hn_api, notion_api, dry_run: dryRun };
}

function outcomeOf(report: RefreshReport, dryRun: boolean): Outcome {
  const { added, updated, removed, duplicates, warnings, error } = report;
  const rows = (done: string, planned: string, paths: string[]) => paths.map((path) => [dryRun ? planned : done, path]);
  const news = [
    ...rows("added", "would add", added),
    ...rows("updated", "would update", updated),
    ...rows("removed", "would remove", removed),
  ];
  const lines = [...table([...news, ...rows("have", "have", duplicates)]), ...warningLines(warnings)];
  if (news.length === 0 && !error) lines.push("Nothing is new.");
  if (news.length > 0 && !dryRun)
    lines.push(`${count(news.length, "source")} changed. "catena compile" takes what is new.`);
  return { json: [report], lines, ...endingOf(error) };
}
