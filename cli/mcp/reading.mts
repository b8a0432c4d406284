// The tools that only read.
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import type { NoteText } from "../../pkg/catena";
import { CatenaError } from "../../plugin/core/errors";
import type { Context } from "../command.mts";
import { count } from "../format.mts";
import { confined, data, texts, type AddTool } from "./tool.mts";

/** Clients refuse or cut a result of much over 25,000 tokens, and in some scripts a character is a token. */
const PART_CHARACTERS = 24_000;
const LISTED = 200;

const hints = { readOnlyHint: true, openWorldHint: false };
const page = z.string().min(1).describe("A path from the vault's root, or a name as a [[link]] gives it");
const offset = z.number().int().min(0).default(0).describe("Where to go on in a long text");
const limit = (usual: number): z.ZodDefault<z.ZodNumber> => z.number().int().min(1).max(LISTED).default(usual);

export function addReadingTools(add: AddTool, context: Context): void {
  const { call } = context;
  const open = (name: string, footnotes = false): Promise<NoteText> =>
    call("read_note", { note: confined(context, name.replace(/^\[\[|(\|.*)?\]\]$/g, "")), footnotes });

  async function shown({ path, text, omitted }: NoteText, from: number): Promise<CallToolResult> {
    const whole = text ?? (await call("passages", { path })).passages.map(placed).join("\n");
    if (from > whole.length) {
      throw new CatenaError("usage", `${path} ends at offset ${whole.length}. Give a smaller offset.`);
    }
    let end = from + PART_CHARACTERS;
    // The halves of an emoji stay together.
    if ((whole.codePointAt(end - 1) ?? 0) > 0xffff) end++;
    const remarks = [
      omitted > 0 && `${count(omitted, "citation")} left out; footnotes=true shows them`,
      end < whole.length && `goes on at offset=${end}, of ${whole.length}`,
    ].filter(Boolean);
    return texts(remarks.length > 0 ? `${path} (${remarks.join("; ")})` : path, whole.slice(from, end));
  }

  add(
    "read_index",
    { description: "Read the wiki's index: a link and one line for each page. Start here.", input: { offset }, hints },
    async (input) => shown(await call("read_note", {}), input.offset),
  );

  add(
    "search",
    {
      description: 'Search pages, sources and notes. A query can hold "a phrase", prefix*, -word, tag: and type:.',
      input: { query: z.string().min(1), folder: z.string().optional(), limit: limit(10) },
      hints,
    },
    async (input) => {
      const folder = input.folder && confined(context, input.folder);
      const request = { queries: [input.query], folder, limit: input.limit, follow_links: true };
      const { results, warnings } = await call("search", request);
      const hits = results[0]?.hits.map(({ path, line, page, snippet, via }) => ({ path, line, page, snippet, via }));
      return data({ hits, warnings });
    },
  );

  add(
    "read_page",
    {
      description: "Read a page, a note or a source (PDFs too). Citations are left out unless you ask for them.",
      input: {
        page,
        footnotes: z.boolean().default(false).describe("Keep the footnotes, which quote each sentence's source"),
        offset,
      },
      hints,
    },
    async (input) => shown(await open(input.page, input.footnotes), input.offset),
  );

  add(
    "list_links",
    { description: "List the files that a page links to, and those that link to it.", input: { page }, hints },
    async (input) => {
      const { path, backlinks } = await open(input.page);
      const all = (await call("links", { paths: [path] })).flatMap((note) => note.links);
      const links = [...new Set(all.flatMap(({ target }) => target ?? []))];
      const unresolved = [...new Set(all.flatMap(({ target, text }) => (target ? [] : text)))];
      return data({ path, links: first(links), unresolved: first(unresolved), backlinks: first(backlinks) });
    },
  );

  add(
    "find_path",
    {
      description: "Find the way from one page to another, with the sentence and the quotes behind each step.",
      input: { from: page, to: page, inferred: z.boolean().default(true).describe("Use inferred edges too") },
      hints,
    },
    async ({ from, to, inferred }) => {
      const found = await call("graph_path", { from: confined(context, from), to: confined(context, to), inferred });
      return found.steps ? data(found) : texts(`Nothing connects ${found.from} and ${found.to}.`);
    },
  );

  add(
    "ask",
    {
      description:
        "Answer a question from the wiki and its sources, with quotes. " +
        "Where the vault has no model, it gives the closest passages for you to answer from.",
      input: { question: z.string().min(1) },
      hints: { ...hints, openWorldHint: true },
    },
    async ({ question }) => {
      const { kind, answer, citations, suggestion, disputes, stale, warnings } = await call("ask", { question });
      return data({ kind, answer, citations, suggestion, disputes, stale, warnings });
    },
  );

  add(
    "lint",
    {
      description: "List what is wrong with the wiki, such as broken links and stale quotes. It changes nothing.",
      input: {
        severity: z.enum(["error", "warning", "info"]).optional().describe("Leave out what matters less"),
        rules: z.array(z.string()).optional().describe("Run only these rules"),
        limit: limit(50),
      },
      hints,
    },
    async (input) => {
      const { findings, warnings, error } = await call("lint", { severity: input.severity, rules: input.rules });
      return data({ total: findings.length, findings: findings.slice(0, input.limit), warnings, error }, !!error);
    },
  );

  add(
    "status",
    { description: "List the sources that are not compiled yet, stale pages and open disputes.", input: {}, hints },
    async () => {
      const { pages, sources, stale, disputes } = await call("status", {});
      const pending = sources.filter((source) => source.pending);
      return data({
        pages,
        sources: sources.length,
        pending: first(pending.map(({ path, status, detail }) => ({ path, status, detail }))),
        stale: first(stale),
        disputes: first(disputes.filter(({ resolved }) => !resolved).map(({ page, topic }) => ({ page, topic }))),
      });
    },
  );
}

function placed({ place, text }: { place: string; text: string }): string {
  return place ? `(${place}) ${text}` : text;
}

function first<Item>(items: Item[]): (Item | string)[] {
  return items.length > LISTED ? [...items.slice(0, LISTED), `… and ${items.length - LISTED} more`] : items;
}
