import { readFileSync } from "node:fs";
import type { ModelChoice, SearchResult } from "../../pkg/catena";
import { textOfFile } from "../../plugin/core/core";
import { CatenaError } from "../../plugin/core/errors";
import { placeOf } from "../../plugin/core/hits";
import type { Command, Context } from "../command.mts";
import { attempt } from "../disk.mts";
import { MODEL_OPTIONS, choose } from "../settings.mts";
import { warnOnce } from "../terminal.mts";

export const search: Command = {
  summary: 'Search the notes. A query can hold "a phrase", prefix*, -word, tag:, folder: and PROPERTY:VALUE',
  operands: "[QUERY…]",
  options: {
    queries: { value: "FILE", help: "Run each line of this file as a query (- is the standard input)" },
    limit: { value: "N", help: "Hits for each query (default: 10)" },
    folder: { value: "PATH", help: "Search only this folder" },
    "no-follow": { help: "Do not add the notes that the best hits link to or name" },
    embedding: { value: "MODEL", help: "Also search by meaning, sending the notes to PROVIDER:NAME; or none" },
    "embedding-url": { value: "URL", help: "The address of the embedding model's server" },
    rerank: { help: "Have the language model reorder the best hits" },
    ...Object.fromEntries(
      Object.entries(MODEL_OPTIONS).filter(([name]) => ["model", "base-url", "context"].includes(name)),
    ),
  },
  async run(context) {
    const { call, flags, settings, pathOf } = context;
    const queries = queriesOf(context);
    const folder = flags.text("folder");
    const request = {
      queries,
      limit: flags.count("limit", 1),
      folder: folder && pathOf(folder),
      follow_links: !flags.has("no-follow"),
    };
    await call("configure", {
      ...settings,
      embedding: embeddingOf(context),
      rerank: settings.rerank || flags.has("rerank"),
    });
    const { results, warnings } = await call("search", request);
    warnings.forEach(warnOnce);
    return { json: results, lines: results.flatMap((result) => linesOf(result, flags.has("queries"))) };
  },
};

function queriesOf({ operands, flags }: Context): string[] {
  const file = flags.text("queries");
  const typed = operands.join(" ").trim();
  if (Boolean(file) === Boolean(typed)) {
    throw new CatenaError("usage", 'Give either a query or --queries FILE. See "catena search --help".');
  }
  if (!file) return [typed];
  const bytes = attempt(`read ${file}`, () => readFileSync(file === "-" ? 0 : file));
  const lines = textOfFile(file, bytes).split("\n");
  return lines.map((line) => line.trim()).filter(Boolean);
}

function embeddingOf({ flags, settings }: Context): ModelChoice | null {
  const named = flags.text("embedding");
  const url = flags.text("embedding-url");
  if (named === "none") return null;
  const chosen = named ? choose("embedding", named, [settings.embedding, settings.model]) : settings.embedding;
  if (url && !chosen) throw new CatenaError("usage", "--embedding-url needs a model. Give one with --embedding.");
  return chosen && { ...chosen, base_url: url ?? chosen.base_url };
}

function linesOf({ query, hits }: SearchResult, titled: boolean): string[] {
  const lines = hits.flatMap((hit, at) => [
    `${at + 1}. ${placeOf(hit)}${hit.via ? `  (via ${hit.via})` : ""}`,
    ...(hit.snippet ? [`   ${hit.snippet}`] : []),
  ]);
  if (hits.length === 0) lines.push("No note matches.");
  return titled ? [`# ${query}`, ...lines, ""] : lines;
}
