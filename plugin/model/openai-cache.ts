// OpenAI's prompt caching, which both of its APIs steer alike.
import type { ModelRequest } from "../../pkg/catena";
import type { RequestMode } from "./adapter";

/**
 * The request's fields, and the mark for its system prompt. From GPT-5.6 on, the whole prompt is written to the cache at
 * a surcharge unless the mode is explicit. Only a conversation that has gone on is worth that.
 */
export function cacheFields(request: ModelRequest, { without }: RequestMode): { fields: object; mark?: object } {
  const key = { prompt_cache_key: `catena-${request.task}` };
  if (request.messages?.length || without.includes("prompt_cache_options")) return { fields: key };
  const mark = without.includes("prompt_cache_breakpoint") ? undefined : { prompt_cache_breakpoint: EXPLICIT };
  return { fields: { ...key, prompt_cache_options: EXPLICIT }, mark };
}

const EXPLICIT = { mode: "explicit" };
