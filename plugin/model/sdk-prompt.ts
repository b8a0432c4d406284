// Puts a request into the form that the AI SDK's provider packages take.
import type {
  LanguageModelV3CallOptions,
  LanguageModelV3Message,
  SharedV3ProviderOptions as ProviderOptions,
} from "@ai-sdk/provider";
import type { ChatMessage, ModelRequest } from "../../pkg/catena";
import type { RequestMode } from "./adapter";

/** An assistant's turn as the provider gave it, signatures and all. It travels as a reply's `replay`. */
export type AssistantTurn = Extract<LanguageModelV3Message, { role: "assistant" }>;

export interface PromptOptions {
  options?: ProviderOptions;
  /** Marks a message as the end of a prefix to cache. */
  cacheMark?: ProviderOptions;
}

export function callOptions(
  { options, cacheMark }: PromptOptions,
  request: ModelRequest,
  { format }: RequestMode,
): LanguageModelV3CallOptions {
  const { system, prompt, schema, task, picture, messages = [], tools = [] } = request;
  const shown = picture ? [{ type: "file" as const, mediaType: picture.media_type, data: picture.base64 }] : [];
  const turns = messages.map(toSdk);
  // Only a conversation that has gone on is likely to be read again, and writing to a cache costs extra.
  const last = turns.at(-1);
  if (last && cacheMark) last.providerOptions = cacheMark;
  const name = task.replace(/[^\w-]/g, "_");
  return {
    prompt: [
      ...(system ? [{ role: "system" as const, content: system, providerOptions: cacheMark }] : []),
      { role: "user", content: [...shown, { type: "text", text: prompt }] },
      ...turns,
    ],
    maxOutputTokens: request.max_output_tokens,
    responseFormat:
      schema && format !== "text"
        ? { type: "json", name, schema: format === "schema" ? schema : undefined }
        : undefined,
    tools: tools.map(({ parameters, ...tool }) => ({ type: "function", ...tool, inputSchema: parameters })),
    toolChoice: tools.length > 0 && request.must_answer ? { type: "none" } : undefined,
    providerOptions: options,
    includeRawChunks: true,
  };
}

function toSdk(message: ChatMessage): LanguageModelV3Message {
  if (message.role === "user") return { role: "user", content: [{ type: "text", text: message.text }] };
  if (message.role === "tool") {
    const output = { type: "text" as const, value: message.text };
    return { role: "tool", content: [{ type: "tool-result", toolCallId: message.id, toolName: message.name, output }] };
  }
  if (typeof message.replay === "string") return JSON.parse(message.replay) as AssistantTurn;
  const calls = message.calls.map(({ id, name, arguments: input }) => ({
    type: "tool-call" as const,
    toolCallId: id,
    toolName: name,
    input: asObject(input),
  }));
  return {
    role: "assistant",
    content: [...(message.text ? [{ type: "text" as const, text: message.text }] : []), ...calls],
  };
}

/** Providers take back only an object as a call's arguments, even where their model wrote something else. */
export function asObject(value: unknown): object {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? value : {};
}
