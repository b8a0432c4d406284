// The engines under comparison. The peers get title and text as plain fields, with their library's defaults; ours
// gets Markdown files as bytes, and must parse them.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import FlexSearch from "flexsearch";
import MiniSearch from "minisearch";
import type { Bench } from "../suite.mts";
import type { Collection, Document } from "./data.mts";

/** The ids of the best ten. */
export type Searcher = (query: string) => string[] | Promise<string[]>;

export const PEERS: Record<string, (documents: Document[]) => Searcher> = {
  MiniSearch(documents) {
    const index = new MiniSearch<Document>({ fields: ["title", "text"] });
    index.addAll(documents);
    return (query) =>
      index
        .search(query)
        .slice(0, 10)
        .map(({ id }) => id as string);
  },
  FlexSearch(documents) {
    const index = new FlexSearch.Index();
    documents.forEach(({ title, text }, at) => index.add(at, `${title} ${text}`));
    // Without `suggest` it demands every word, and finds next to nothing.
    return (query) => index.search(query, { limit: 10, suggest: true }).map((at) => documents[at as number]?.id ?? "");
  },
};

/** The call that the plugin's search makes, snippets included. */
export function searcherOf({ call }: Bench): Searcher {
  return async (query) => {
    const { results, warnings } = await call("search", { queries: [query] });
    if (warnings.length > 0) throw new Error(warnings.join(" "));
    return results.flatMap(({ hits }) => hits.map(({ path }) => path.slice(0, -".md".length)));
  };
}

export interface Fts5Run {
  build: number;
  query: number;
  hits: string[][];
}

/** Native SQLite, through Python's standard library. */
export function fts5({ documents, questions }: Collection): Fts5Run {
  const input = JSON.stringify({ documents, queries: questions.map(({ text }) => text) });
  const script = fileURLToPath(new URL("fts5.py", import.meta.url));
  return JSON.parse(execFileSync("python3", [script], { input, encoding: "utf8" })) as Fts5Run;
}
