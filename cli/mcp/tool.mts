// What the tools share: how one is declared, the paths that it may touch, and the shapes of its results.
import type { CallToolResult, ToolAnnotations } from "@modelcontextprotocol/sdk/types.js";
import type { z } from "zod";
import type { Progress } from "../../pkg/catena";
import { CatenaError } from "../../plugin/core/errors";
import type { Context } from "../command.mts";

/** One call of a tool. Operations made through `call` stop when the client cancels it, and report their progress. */
export interface ToolCall {
  call: Context["call"];
  signal: AbortSignal;
  progress: (progress: Progress) => void;
}

export type AddTool = <Input extends z.ZodType>(
  name: string,
  declaration: { description: string; input: Input; hints: ToolAnnotations },
  run: (input: z.output<Input>, toolCall: ToolCall) => Promise<CallToolResult>,
) => void;

/** The vault path of what an agent named. Hidden folders hold the plugin's state, and other programs' secrets. */
export function confined({ pathOf }: Context, named: string): string {
  const path = pathOf(named.replace(/^\[\[|(\|.*)?\]\]$/g, ""));
  if (/(^|\/)\./.test(path)) {
    throw new CatenaError("usage", `${named} is hidden, and so no part of the vault. Name a note or a source.`);
  }
  return path;
}

export function texts(...parts: string[]): CallToolResult {
  return { content: parts.map((text) => ({ type: "text", text })) };
}

/** Without the fields that say nothing, since an agent pays for every token. */
export function data(value: object, isError = false): CallToolResult {
  return { ...texts(JSON.stringify(value, (_, field: unknown) => field ?? undefined)), isError };
}
