import type { Queries, WebResult } from "../../pkg/catena";
import { CatenaError } from "../../plugin/core/errors";
import type { Command, Context } from "../command.mts";
import { warningLines } from "../format.mts";
import { MODEL_OPTIONS } from "../settings.mts";
import { answerTo, isInteractive, note } from "../terminal.mts";
import { addOutcome } from "./add.mts";

export const research: Command = {
  summary: "Find web pages about a question or a wanted page, and save those that you choose as sources",
  operands: "QUESTION…",
  writes: true,
  asks: true,
  options: {
    search: { value: "SERVICE", help: "searxng or tavily, where the settings name none" },
    "search-url": { value: "URL", help: "The service's address, which SearXNG needs" },
    "as-typed": { help: "Search for the question itself, and ask no model for queries" },
    yes: { help: "Send the model's queries without asking" },
    take: { value: "N,…", help: "Save the results with these numbers, or all, without asking" },
    ...MODEL_OPTIONS,
  },
  async run(context) {
    const { call, operands, flags, settings, dryRun } = context;
    if (!settings.web_search) {
      const step = "Give --search tavily, or --search searxng with --search-url.";
      throw new CatenaError("settings", `Research is off until a search service is chosen. ${step}`);
    }
    const take = flags.text("take");
    if (take && !chosenIn(take, Infinity))
      throw new CatenaError("usage", `--take takes numbers or all, not "${take}".`);
    const question = operands.join(" ");
    const proposed = flags.has("as-typed") ? undefined : await call("propose_queries", { question });
    const queries = proposed ? await approved(proposed, context) : [question];
    if (proposed && queries.length === 0) {
      const ending = "Nothing was sent. Search for one of these with --as-typed, or let the model's go with --yes.";
      return {
        json: [{ ...proposed, sent: false }],
        lines: isInteractive() ? ["Nothing was sent."] : [...proposed.queries, "", ending],
      };
    }

    const { results, warnings } = await call("search_web", { queries });
    const found = { queries, usage: proposed?.usage, sent: true, results, warnings };
    const listing = [...results.flatMap(resultLines), ...warningLines(warnings)];
    const asks = !take && isInteractive() && results.length > 0;
    if (asks) listing.forEach(note);
    const numbers = asks ? await ticked(results.length) : chosenIn(take ?? "", results.length);
    if (!numbers) throw new CatenaError("usage", `--take names a result beyond the ${results.length} that were found.`);
    const inputs = results.filter((_, at) => numbers(at + 1)).map(({ url }) => url);
    const shown = asks ? [] : listing;
    if (inputs.length === 0)
      return { json: [found], lines: [...shown, 'Nothing was saved. "catena add ADDRESS" saves a page.'] };

    const report = await call("add", { inputs, from_search: true, dry_run: dryRun });
    const outcome = addOutcome(report, dryRun);
    const json = [{ ...found, ...report, warnings: [...warnings, ...report.warnings] }];
    return { ...outcome, json, lines: [...shown, ...outcome.lines] };
  },
};

/** The queries that may be sent. Without a terminal or `--yes`, nobody has approved any. */
async function approved({ queries: proposed, service }: Queries, { flags }: Context): Promise<string[]> {
  if (flags.has("yes")) {
    for (const query of proposed) note(`Asking ${service}: ${query}`);
    return proposed;
  }
  for (let queries = proposed; isInteractive();) {
    note(`These would be sent to ${service}:`);
    for (const query of queries) note(`  ${query}`);
    const answer = await answerTo("Send them? [y/N, or e and your own, apart by semicolons] ");
    const own = /^e\s+(.+)/i.exec(answer)?.[1];
    if (!own) return /^y(es)?$/i.test(answer) ? queries : [];
    queries = own
      .split(";")
      .map((query) => query.trim())
      .filter(Boolean);
  }
  return [];
}

async function ticked(results: number): Promise<(number: number) => boolean> {
  for (;;) {
    const chosen = chosenIn(await answerTo("Save which? [numbers, all, or nothing] "), results);
    if (chosen) return chosen;
    note(`Give numbers from 1 to ${results}.`);
  }
}

/** Reads "1 3", "1,3" or "all". `undefined` for anything else, and for a number over `most`. */
function chosenIn(text: string, most: number): ((number: number) => boolean) | undefined {
  if (/^all$/i.test(text.trim())) return () => true;
  const numbers = text
    .split(/[\s,]+/)
    .filter((word) => word && word !== "nothing")
    .map(Number);
  const fits = numbers.every((number) => Number.isInteger(number) && number >= 1 && number <= most);
  return fits ? (number) => numbers.includes(number) : undefined;
}

function resultLines({ url, title, snippet, saved }: WebResult, at: number): string[] {
  const details = [url, snippet, saved && `Already in ${saved}`].filter(Boolean);
  return [`${String(at + 1).padStart(2)}. ${title}`, ...details.map((line) => `    ${line}`)];
}
