// Gets one finished reply from an endpoint, asking more plainly each time it rejects the manner of asking.
// What worked is remembered, so a batch pays for each rejection once.
import type { ModelReply, ModelRequest } from "../../pkg/catena";
import { CatenaError } from "../core/errors";
import type { Endpoint } from "./endpoint";
import { Interruption, Rejection, aside, explain, refusal } from "./failure";
import { withRetries } from "./retry";
import type { Answer, Manner, Wire } from "./wire";

const FIRST: Manner = { format: "schema", stream: true, without: [] };
const manners = new Map<string, Manner>();

const COMPLETE = /^(stop|end_turn|eos|eos_token)$/i;
const CUT_OFF = /^(length|max_tokens|model_context_window_exceeded|model_length|continuation)$/i;
const REFUSED = /^(refusal|content_filter|safety|prohibited_content|blocklist|spii|language|other|recitation)$/i;
const ABOUT_FORMAT = /format|schema|json.?(mode|object)|structured|output_config|grammar|mime|requested parameters/i;
/** Fields that a request can do without. `max_tokens` and `max_completion_tokens` stand in for each other. */
const OPTIONAL = ["stream_options", "prompt_cache_key", "store", "max_tokens", "max_completion_tokens", "think"];

export async function negotiate(wire: Wire, endpoint: Endpoint, request: ModelRequest): Promise<ModelReply> {
  const name = `${endpoint.provider} ${endpoint.url} ${endpoint.model}`;
  let manner = manners.get(name) ?? FIRST;

  const ask = async (): Promise<Answer> => {
    try {
      const answer = await wire.call(endpoint, adapt(request, manner), manner);
      if (answer.finish === undefined && answer.refused === undefined) throw new Interruption("reading");
      return answer;
    } catch (thrown) {
      const next = thrown instanceof Rejection && plainer(manner, thrown, endpoint, request);
      if (!next) throw thrown;
      manner = next;
      return ask();
    }
  };

  const answer = await withRetries(endpoint, ask);
  if (manner !== FIRST) manners.set(name, manner);
  return {
    text: answer.text,
    cut_off: isCutOff(answer, endpoint),
    input_tokens: answer.inputTokens,
    output_tokens: answer.outputTokens,
  };
}

function adapt(request: ModelRequest, { format }: Manner): ModelRequest {
  if (!request.schema || format === "schema") return request;
  const demand = `Reply with one JSON object of this schema:\n${JSON.stringify(request.schema)}`;
  return { ...request, system: `${request.system}\n\n${demand}` };
}

function plainer(manner: Manner, rejection: Rejection, endpoint: Endpoint, request: ModelRequest): Manner | undefined {
  const { status, body } = rejection;
  if (![400, 404, 422, 500, 501].includes(status)) return undefined;
  const { code } = explain(rejection, endpoint).error;
  if (code !== "provider" && status !== 404) return undefined;

  const mentions = (field: string): boolean => status < 500 && new RegExp(`\\b${field}\\b`).test(body);
  const field = OPTIONAL.find((name) => mentions(name) && !manner.without.includes(name));
  if (field) return { ...manner, without: [...manner.without, field] };
  if (manner.stream && mentions("stream(ing)?")) return { ...manner, stream: false };

  // Small servers often reject a schema without saying that this is what they reject.
  const unexplained = endpoint.provider === "compatible" && (status === 400 || status === 422);
  if (!request.schema || manner.format === "text" || !(unexplained || ABOUT_FORMAT.test(body))) return undefined;
  const hasJsonMode = endpoint.provider !== "anthropic";
  return { ...manner, format: manner.format === "schema" && hasJsonMode ? "json" : "text" };
}

/** Throws for every ending but a complete reply and one that reached the cap. */
function isCutOff({ finish = "", refused }: Answer, endpoint: Endpoint): boolean {
  if (refused !== undefined || REFUSED.test(finish)) throw refusal(endpoint, refused || finish);
  if (COMPLETE.test(finish)) return false;
  if (CUT_OFF.test(finish)) return true;
  const message = `${endpoint.model} did not finish its reply${aside(finish, endpoint)}. Try again, or pick another model.`;
  throw new CatenaError(finish === "schema_enforcement_failed" ? "bad_reply" : "provider", message);
}
