// The tools of `--write`. The agent proposes, as a model does, and the core checks and writes.
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import type { AddRequest, CompileReport } from "../../pkg/catena";
import { CatenaError } from "../../plugin/core/errors";
import type { Context } from "../command.mts";
import { FORMS } from "../commands/ask.mts";
import type { AgentModel } from "./agent-model.mts";
import { page } from "./reading.mts";
import { confined, data, texts, type AddTool } from "./tool.mts";

export const STEPS = "It may return a step: follow its instructions and call answer_step, until you get a report.";
export const dry_run = z.boolean().default(false).describe("Report a diff and write nothing");

const hints = { readOnlyHint: false, destructiveHint: false, openWorldHint: false };

export function addWritingTools(add: AddTool, context: Context, agent: AgentModel): void {
  add(
    "add_source",
    {
      description: "Save a source in the vault: either a url, or a title and a text. Then compile it.",
      input: z.object({
        url: z.string().optional().describe("A web page, a file or a feed"),
        title: z.string().optional(),
        text: z.string().optional().describe("The source's own words, as Markdown. Pages will quote them"),
        author: z.string().optional().describe("Who wrote the text"),
        date: z.string().optional().describe("When the text was written, as 2026-03-09"),
      }),
      hints: { ...hints, openWorldHint: true },
    },
    async (input, { call }) => {
      agent.refuseIfWaiting();
      const { added, duplicates, warnings, error } = await call("add", addRequest(input));
      return data({ added, duplicates, warnings, error }, !!error);
    },
  );

  add(
    "compile",
    {
      description: `Compile sources into the wiki, with you as the model. ${STEPS} Work that was waiting is given up.`,
      input: z.object({
        paths: z.array(z.string().min(1)).default([]).describe("Files or folders; by default what is new or changed"),
        upgrade: z.boolean().default(false).describe("Redo the drafts that were made without a model"),
        dry_run,
      }),
      hints,
    },
    async (input, toolCall) => {
      const request = { ...input, paths: input.paths.map((path) => confined(context, path)) };
      await agent.cancel();
      return agent.start(toolCall, async (call) => compileResult(await call("compile", request)));
    },
  );

  add(
    "save_answer",
    {
      description:
        "Keep an answer as a page: one that ask gave, or your own. Only what its quotes bear out is saved. " + STEPS,
      input: z.object({
        question: z.string().min(1),
        answer: z.string().min(1).describe("Markdown. [1] after a sentence names the first of the citations"),
        citations: z.array(
          z.object({ source: z.string().min(1), quote: z.string().min(1).describe("Whole sentences of the source") }),
        ),
        title: z.string().optional().describe("By default the question"),
        form: z.enum(FORMS).optional(),
        dry_run,
      }),
      hints,
    },
    (input, toolCall) => {
      agent.refuseIfWaiting();
      const citations = input.citations.map(({ source, quote }) => ({ source: confined(context, source), quote }));
      return agent.start(toolCall, async (call) => done(await call("save_answer", { ...input, citations })));
    },
  );

  add(
    "revise",
    {
      description: `Rewrite a page from its quotes, with you as the model. ${STEPS}`,
      input: z.object({ page, instruction: z.string().optional().describe("What should be different"), dry_run }),
      hints,
    },
    (input, toolCall) => {
      agent.refuseIfWaiting();
      const request = { ...input, page: confined(context, input.page) };
      return agent.start(toolCall, async (call) => done(await call("revise", request)));
    },
  );

  add(
    "compare",
    {
      description: `Make a page that compares the subjects of other pages, with you as the model. ${STEPS}`,
      input: z.object({ pages: z.array(page).min(2), dry_run }),
      hints,
    },
    (input, toolCall) => {
      agent.refuseIfWaiting();
      const request = { ...input, pages: input.pages.map((name) => confined(context, name)) };
      return agent.start(toolCall, async (call) => done(await call("compare", request)));
    },
  );

  add(
    "answer_step",
    {
      description: "Answer the step that is waiting. It returns the next step, or the report.",
      input: z.object({
        step: z.number().int().describe("The step's number"),
        reply: z.union([z.record(z.string(), z.unknown()), z.string()]).describe("What its instructions ask for"),
      }),
      hints,
    },
    ({ step, reply }, toolCall) =>
      agent.answer(toolCall, step, typeof reply === "string" ? reply : JSON.stringify(reply)),
  );

  add(
    "cancel_compile",
    {
      description: "Give up the work whose step is waiting. Sources that a compile finished stay.",
      input: z.object({}),
      hints,
    },
    async () => {
      const waited = agent.waiting !== undefined;
      await agent.cancel();
      return texts(waited ? "Cancelled. Call compile to go on from there." : "No compile was waiting.");
    },
  );
}

export function done(report: object): CallToolResult {
  return data({ done: true, ...report });
}

export function compileResult({ sources, files, warnings, error }: CompileReport): CallToolResult {
  const worked = sources.filter(({ status }) => status !== "unchanged");
  const failed = !!error || worked.some(({ status }) => status === "failed");
  return data(
    { done: true, sources: worked, unchanged: sources.length - worked.length, files, warnings, error },
    failed,
  );
}

/** `add` can take any file of this machine, so an agent may name only a public web address. */
function addRequest(given: Partial<Record<"url" | "title" | "text" | "author" | "date", string>>): AddRequest {
  const { url, title, text, author, date } = given;
  if (url && !text) {
    if (/^https?:\/\//i.test(url)) return { inputs: [url], public_only: true };
    throw new CatenaError("usage", `${url} is not a web address. Give one that starts with https://, or send a text.`);
  }
  if (url || !title?.trim() || !text?.trim()) {
    throw new CatenaError("usage", "Give either a url, or both a title and a text.");
  }
  return { inputs: [], note: { title, text, author, date } };
}
