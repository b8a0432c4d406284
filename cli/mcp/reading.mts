// The tools that only read. Those that Ask uses too are defined in the core.
import { z } from "zod";
import type { Context } from "../command.mts";
import { confined, data, texts, type AddTool } from "./tool.mts";

const PATH_ARGUMENTS = ["page", "source", "folder"];

const hints = { readOnlyHint: true, openWorldHint: false };
export const page = z.string().min(1).describe("A path from the vault's root, or a name as a [[link]] gives it");

export async function addReadingTools(add: AddTool, context: Context): Promise<void> {
  for (const { name, description, parameters } of await context.call("tools", {})) {
    const input = z.fromJSONSchema(parameters);
    add(name, { description, input, hints }, async (given, { call }) => {
      const values = { ...(given as Record<string, unknown>) };
      for (const key of PATH_ARGUMENTS) {
        const named = values[key];
        if (typeof named === "string" && named) values[key] = confined(context, named);
      }
      return texts(...(await call("call_tool", { name, arguments: values })));
    });
  }

  add(
    "find_path",
    {
      description: "Find the way from one page to another, with the sentence and the quotes behind each step.",
      input: z.object({ from: page, to: page, inferred: z.boolean().default(true).describe("Use inferred edges too") }),
      hints,
    },
    async ({ from, to, inferred }, { call }) => {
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
      input: z.object({
        question: z.string().min(1),
        within: z.string().optional().describe("Read only this folder or note"),
      }),
      hints: { ...hints, openWorldHint: true },
    },
    async ({ question, within }, { call }) => {
      const request = { question, within: within && confined(context, within), answer_only: true };
      const { kind, answer, citations, suggestion, disputes, stale, warnings } = await call("ask", request);
      return data({ kind, answer, citations, suggestion, disputes, stale, warnings });
    },
  );

  add(
    "lint",
    {
      description: "List what is wrong with the wiki, such as broken links and stale quotes. It changes nothing.",
      input: z.object({
        severity: z.enum(["error", "warning", "info"]).optional().describe("Leave out what matters less"),
        rules: z.array(z.string()).optional().describe("Run only these rules"),
        limit: z.number().int().min(1).max(200).default(50),
      }),
      hints,
    },
    async ({ severity, rules, limit }, { call }) => {
      const { findings, warnings, error } = await call("lint", { severity, rules });
      return data({ total: findings.length, findings: findings.slice(0, limit), warnings, error }, !!error);
    },
  );
}
