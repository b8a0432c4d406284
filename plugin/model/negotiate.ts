// Gets one finished reply from an endpoint, asking more plainly each time it rejects the way of asking.
// What worked is remembered, so a batch pays for each rejection once.
import type { ModelReply, ModelRequest } from "../../pkg/catena";
import { CatenaError } from "../core/errors";
import type { ProviderAdapter, RequestMode } from "./adapter";
import { Draft, parseJson } from "./draft";
import type { Endpoint } from "./endpoint";
import { Interruption, Rejection, aside, explain, refusal } from "./failure";
import { limitsNamedIn } from "./limits";
import { withRetries } from "./retry";

const FIRST: RequestMode = { format: "schema", stream: true, responses: false, without: [] };
const modes = new Map<string, RequestMode>();

const COMPLETE = /^(stop|end_turn|eos|eos_token|tool_use|tool_calls)$/i;
const CUT_OFF = /^(length|max_(output_)?tokens|model_context_window_exceeded|model_length|continuation)$/i;
const REFUSED = /^(refusal|content_filter|safety|prohibited_content|blocklist|spii|language|other|recitation)$/i;
const ABOUT_FORMAT = /format|schema|json.?(mode|object)|structured|output_config|grammar|mime|requested parameters/i;
const ABOUT_EFFORT = /effort|\bthink|\breasoning\b/i;
const RESPONSES_ONLY = /v1\/responses|Responses API|not a chat model/i;
/** Fields that a request can do without. `max_tokens` and `max_completion_tokens` stand in for each other. */
const OPTIONAL = [
  "stream_options",
  "prompt_cache_key",
  "prompt_cache_options",
  "prompt_cache_breakpoint",
  "store",
  "max_tokens",
  "max_completion_tokens",
];

export async function negotiate(
  adapter: ProviderAdapter,
  endpoint: Endpoint,
  request: ModelRequest,
): Promise<ModelReply> {
  const name = `${endpoint.provider} ${endpoint.url} ${endpoint.model} ${request.effort}`;
  let mode = modes.get(name) ?? FIRST;

  const ask = async (): Promise<ModelReply> => {
    try {
      return await attempt(adapter, endpoint, adapt(request, mode), mode);
    } catch (thrown) {
      if (!(thrown instanceof Rejection)) throw thrown;
      const limits = limitsNamedIn(thrown, request);
      if (limits) endpoint.connection.onEvent?.({ type: "limits", limits });
      const next = !limits && plainer(mode, thrown, endpoint, request);
      if (!next) throw thrown;
      mode = next;
      return ask();
    }
  };

  const reply = await withRetries(endpoint, ask);
  if (mode !== FIRST) modes.set(name, mode);
  return reply;
}

async function attempt(
  adapter: ProviderAdapter,
  endpoint: Endpoint,
  request: ModelRequest,
  mode: RequestMode,
): Promise<ModelReply> {
  const draft = new Draft(endpoint.connection);
  try {
    await adapter.call(endpoint, request, mode, draft);
    if (draft.finish === undefined && draft.refused === undefined) throw new Interruption("reading");
    const cutOff = isCutOff(draft, endpoint);
    // With a schema, LM Studio may file the whole reply under reasoning.
    const isMisfiled = request.schema && !cutOff && !draft.text.trim() && parseJson(draft.reasoning) !== undefined;
    if (isMisfiled) [draft.text, draft.reasoning] = [draft.reasoning, ""];
    return draft.toReply(cutOff);
  } catch (thrown) {
    const wasWorkedOn = thrown instanceof Rejection ? draft.text || draft.reasoning : draft.isAccepted;
    if (wasWorkedOn || endpoint.connection.signal?.aborted) draft.reportLost();
    throw thrown;
  }
}

function adapt(request: ModelRequest, { format, without }: RequestMode): ModelRequest {
  const effort = without.includes("effort") ? undefined : request.effort;
  if (!request.schema || format === "schema") return { ...request, effort };
  const demand = `Reply with one JSON object of this schema:\n${JSON.stringify(request.schema)}`;
  return { ...request, effort, system: `${request.system}\n\n${demand}` };
}

function plainer(
  mode: RequestMode,
  rejection: Rejection,
  endpoint: Endpoint,
  request: ModelRequest,
): RequestMode | undefined {
  const { status, body } = rejection;
  if (![400, 404, 422, 500, 501].includes(status)) return undefined;
  const speaksOpenAi = endpoint.provider === "openai" || endpoint.provider === "compatible";
  if (speaksOpenAi && !mode.responses && RESPONSES_ONLY.test(body)) return { ...mode, responses: true };
  const { code } = explain(rejection, endpoint).error;
  if (code !== "provider" && status !== 404) return undefined;

  const omit = (field: string): RequestMode => ({ ...mode, without: [...mode.without, field] });
  const mentions = (field: string): boolean => status < 500 && new RegExp(`\\b${field}\\b`).test(body);
  const field = OPTIONAL.find((name) => mentions(name) && !mode.without.includes(name));
  if (field) return omit(field);
  const asksEffort = request.effort && !mode.without.includes("effort");
  if (asksEffort && status < 500 && ABOUT_EFFORT.test(body)) return omit("effort");
  if (mode.stream && mentions("stream(ing)?")) return { ...mode, stream: false };

  const hasFormat = request.schema && mode.format !== "text";
  const hasJsonMode = endpoint.provider !== "anthropic";
  const simpler: RequestMode = { ...mode, format: mode.format === "schema" && hasJsonMode ? "json" : "text" };
  if (hasFormat && ABOUT_FORMAT.test(body)) return simpler;
  // Small servers and OpenRouter often reject a request without saying which part of it.
  const isSmallServer = endpoint.provider === "compatible" && (status === 400 || status === 422);
  if (!isSmallServer && !body.includes("requested parameters")) return undefined;
  if (asksEffort) return omit("effort");
  return hasFormat ? simpler : undefined;
}

/** Throws for every ending but a complete reply and one that reached the cap. */
function isCutOff({ finish = "", refused }: Draft, endpoint: Endpoint): boolean {
  if (refused !== undefined || REFUSED.test(finish)) throw refusal(endpoint, refused || finish);
  if (COMPLETE.test(finish)) return false;
  if (CUT_OFF.test(finish)) return true;
  const message = `${endpoint.model} did not finish its reply${aside(finish, endpoint)}. Try again, or pick another model.`;
  const isMalformed = /^(schema_enforcement_failed|malformed_function_call)$/i.test(finish);
  throw new CatenaError(isMalformed ? "bad_reply" : "provider", message);
}
