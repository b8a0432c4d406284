// Reads the limit that a server names when it rejects a request for going beyond it.
import type { ModelLimits, ModelRequest } from "../../pkg/catena";
import type { Rejection } from "./failure";

const CONTEXT = [
  // llama.cpp and LM Studio
  /n_ctx\W{1,6}(\d+)/,
  /context length of only (\d+)/i,
  // OpenAI, OpenRouter, vLLM and DeepSeek
  /maximum context length is (\d+)/i,
  // Anthropic
  /tokens > (\d+) maximum/,
  // Google
  /exceeds the maximum number of tokens allowed \(?(\d+)/i,
];
const OUTPUT = [
  // Anthropic
  /max_tokens: \d+ > (\d+)/,
  // OpenAI
  /at most (\d+) completion tokens/,
  // DeepSeek
  /range of max_tokens (?:is|should be) \[1, (\d+)\]/i,
  // Groq
  /max_(?:completion_)?tokens\W* must be less than or equal to\W*(\d+)/,
];
const NO_TOOLS =
  /not support (tools|tool.(use|call)|function.call)|support tool use|enable-auto-tool-choice|tools param requires|(function|tool).calling\W* is not (enabled|supported)/i;

export function limitsNamedIn({ status, body }: Rejection, request: ModelRequest): ModelLimits | undefined {
  if (status === 429) return undefined;
  const first = (patterns: RegExp[]): number | undefined =>
    patterns.map((pattern) => tokenCount(Number(pattern.exec(body)?.[1]))).find(Boolean);
  const [context, output] = [first(CONTEXT), first(OUTPUT)];
  if (context) return { context };
  if (output) return { output };
  return request.tools?.length && NO_TOOLS.test(body) ? { tools: false } : undefined;
}

/** A number of tokens that the core can take, from whatever a server gave for one. */
export function tokenCount(value: unknown): number | undefined {
  return typeof value === "number" && Number.isInteger(value) && value > 0 && value < 2 ** 31 ? value : undefined;
}
