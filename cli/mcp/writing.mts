// The tools that write. An agent never writes a page: it answers the model's steps, and the core checks and writes.
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import type { AddReport, CompileReport, Host, Settings } from "../../pkg/catena";
import { CatenaError } from "../../plugin/core/errors";
import type { Context } from "../command.mts";
import type { Relay, Turn } from "./relay.mts";
import { confined, data, texts, type AddTool } from "./tool.mts";

/** Keeps a step within what clients take as one result. */
const STEP_CONTEXT_TOKENS = 24_000;

const hints = { readOnlyHint: false, destructiveHint: false, openWorldHint: false };

export function addWritingTools(
  add: AddTool,
  context: Context,
  relay: Relay<CompileReport>,
  agentName: () => string,
): void {
  const { call, settings } = context;

  add(
    "add_source",
    {
      description: "Save a source in the vault: either a url, or a title and a text. Then compile it.",
      input: {
        url: z.string().optional().describe("A web page, a file or a feed"),
        title: z.string().optional(),
        text: z.string().optional().describe("The source's own words, as plain text. Pages will quote them"),
      },
      hints: { ...hints, openWorldHint: true },
    },
    async (input) => {
      if (relay.waiting) {
        throw new CatenaError("busy", `Step ${relay.waiting} is waiting. Call answer_step or cancel_compile first.`);
      }
      const { added, duplicates, warnings, error } = await addSource(context, input);
      return data({ added, duplicates, warnings, error }, !!error);
    },
  );

  add(
    "compile",
    {
      description:
        "Compile sources into the wiki, with you as the model. It returns a step: follow its instructions and " +
        "call answer_step, until you get a report. A compile that was waiting is given up.",
      input: {
        paths: z.array(z.string().min(1)).default([]).describe("Files or folders; by default what is new or changed"),
        upgrade: z.boolean().default(false).describe("Redo the drafts that were made without a model"),
        dry_run: z.boolean().default(false).describe("Report a diff and write nothing; your answers are kept"),
      },
      hints,
    },
    async ({ paths, upgrade, dry_run }) => {
      const request = { paths: paths.map((path) => confined(context, path)), upgrade, dry_run };
      await relay.cancel();
      await call("configure", asAgent(settings, agentName()));
      try {
        return resultOf(await relay.start((host) => call("compile", request, host)));
      } finally {
        // The compile has its own copy by now, and the other tools go on with the vault's models.
        await call("configure", settings);
      }
    },
  );

  add(
    "answer_step",
    {
      description: "Answer the step that compile is waiting on. It returns the next step, or the report.",
      input: {
        step: z.number().int().describe("The step's number"),
        reply: z.union([z.record(z.string(), z.unknown()), z.string()]).describe("What its instructions ask for"),
      },
      hints,
    },
    async ({ step, reply }) =>
      resultOf(await relay.answer(step, typeof reply === "string" ? reply : JSON.stringify(reply))),
  );

  add(
    "cancel_compile",
    { description: "Give up the compile that is waiting. Sources that it finished stay.", input: {}, hints },
    async () => {
      const waited = relay.waiting !== undefined;
      await relay.cancel();
      return texts(waited ? "Cancelled. Call compile to go on from there." : "No compile was waiting.");
    },
  );
}

function addSource({ call }: Context, given: { url?: string; title?: string; text?: string }): Promise<AddReport> {
  const { url, title, text } = given;
  // `add` can take any file of this machine. An agent's call sees none but the text that it sent.
  const files = (bytes: Uint8Array | null): Partial<Host> => ({
    browse: () => Promise.resolve(null),
    load: () => Promise.resolve(bytes),
  });
  if (url && !text) {
    if (/^https?:\/\//i.test(url)) return call("add", { inputs: [url], public_only: true }, files(null));
    throw new CatenaError("usage", `${url} is not a web address. Give one that starts with https://, or send a text.`);
  }
  if (url || !title?.trim() || !text?.trim()) {
    throw new CatenaError("usage", "Give either a url, or both a title and a text.");
  }
  // The folder keeps a title such as "www.example.org" from being taken for an address. It is saved as plain text,
  // as fetched Markdown is, since Obsidian would load and run whatever a note holds.
  const name = `text/${title
    .replace(/[/\\]/g, " ")
    .trim()
    .replace(/\.(md|txt)$/i, "")}.txt`;
  return call("add", { inputs: [name] }, files(new TextEncoder().encode(text)));
}

/** No provider is called and nothing is paid for, so there is no judge and no cap. */
function asAgent(settings: Required<Settings>, name: string): Settings {
  const model = { provider: "compatible", name, context: STEP_CONTEXT_TOKENS } as const;
  return { ...settings, model, judge: null, concurrency: 1, max_tokens: 0, max_cost: 0 };
}

function resultOf(turn: Turn<CompileReport>): CallToolResult {
  if ("report" in turn) {
    const { sources, files, warnings, error } = turn.report;
    const worked = sources.filter(({ status }) => status !== "unchanged");
    const failed = !!error || worked.some(({ status }) => status === "failed");
    return data(
      { done: true, sources: worked, unchanged: sources.length - worked.length, files, warnings, error },
      failed,
    );
  }
  const { task, system, prompt, schema, picture } = turn.request;
  const next = "Follow the instructions on the material below, and send the reply to answer_step.";
  const result = texts(JSON.stringify({ step: turn.step, task, next, schema: schema ?? undefined }), system, prompt);
  if (picture) result.content.push({ type: "image", data: picture.base64, mimeType: picture.media_type });
  return result;
}
