// Makes one call through a provider package of the AI SDK. The SDK writes the request and decodes the events;
// statuses, retries and endings are judged by our own code, which is the same for every provider.
import {
  APICallError,
  TypeValidationError,
  type LanguageModelV3,
  type LanguageModelV3Content,
  type LanguageModelV3FinishReason,
  type LanguageModelV3StreamPart,
  type LanguageModelV3Usage,
} from "@ai-sdk/provider";
import type { ModelRequest } from "../../pkg/catena";
import { CatenaError } from "../core/errors";
import type { RequestMode } from "./adapter";
import { parseJson, type Draft } from "./draft";
import type { Endpoint } from "./endpoint";
import { Interruption, Rejection, notAnApi } from "./failure";
import { asObject, callOptions, type AssistantTurn, type PromptOptions } from "./sdk-prompt";
import { itemsOf, readText, send } from "./transport";

export interface SdkProvider extends PromptOptions {
  model(transport: typeof fetch): LanguageModelV3;
  /** Changes what the SDK has no option for. */
  edit?(body: Record<string, unknown>): void;
  /** Takes what the SDK does not pass on, such as a refusal, from a reply or from one of its events. */
  inspect(event: unknown): void;
}

/** Carries a reply that came in one piece although a stream was asked for. */
class WholeReply extends Error {
  constructor(readonly text: string) {
    super();
  }
}

type Written = Extract<LanguageModelV3Content, { type: "text" | "reasoning" }>;

export async function callSdk(
  provider: SdkProvider,
  endpoint: Endpoint,
  request: ModelRequest,
  mode: RequestMode,
  draft: Draft,
): Promise<void> {
  const options = callOptions(provider, request, mode);
  const readWhole = async (transport: typeof fetch): Promise<void> => {
    const { content, finishReason, usage, response } = await provider.model(transport).doGenerate(options);
    provider.inspect(response?.body);
    for (const part of content) if (part.type === "text" || part.type === "reasoning") add(draft, part.type, part.text);
    finish(draft, content, finishReason, usage);
  };
  const transport = transportFor(provider, endpoint, mode, draft);
  try {
    if (mode.stream) await readStream(provider, (await provider.model(transport).doStream(options)).stream, draft);
    else await readWhole(transport);
  } catch (thrown) {
    if (!(thrown instanceof WholeReply)) throw unwrap(thrown);
    await readWhole(() => Promise.resolve(new Response(thrown.text)));
  }
}

function transportFor(provider: SdkProvider, endpoint: Endpoint, mode: RequestMode, draft: Draft): typeof fetch {
  return async (url, init) => {
    const body = JSON.parse(init?.body as string) as Record<string, unknown>;
    provider.edit?.(body);
    for (const field of mode.without) if (!field.startsWith("max_")) delete body[field];
    const response = await send(endpoint, url as string, init?.headers ?? {}, body);
    draft.isAccepted = true;
    if (response.headers.get("content-type")?.includes("event-stream")) return response;

    const text = (await readText(response)).trimStart();
    if (/^(data:|event:|:)/.test(text)) return new Response(text);
    draft.isAccepted = text.startsWith("{");
    if (!draft.isAccepted) throw notAnApi(endpoint);
    const rejection = Rejection.within(JSON.parse(text));
    if (rejection) throw rejection;
    if (mode.stream) throw new WholeReply(text);
    return new Response(text);
  };
}

async function readStream(
  provider: SdkProvider,
  stream: ReadableStream<LanguageModelV3StreamPart>,
  draft: Draft,
): Promise<void> {
  /** The reply's parts in their order, by kind and id. */
  const content = new Map<string, LanguageModelV3Content>();
  let event: unknown;
  for await (const part of itemsOf(stream)) {
    switch (part.type) {
      case "raw": {
        event = part.rawValue;
        const rejection = Rejection.within(event);
        if (rejection) throw rejection;
        provider.inspect(event);
        break;
      }
      case "text-start":
      case "text-delta":
      case "text-end":
      case "reasoning-start":
      case "reasoning-delta":
      case "reasoning-end": {
        const type = part.type.startsWith("text") ? "text" : "reasoning";
        const delta = "delta" in part ? part.delta : "";
        const before = content.get(type + part.id) as Written | undefined;
        const providerMetadata = part.providerMetadata ?? before?.providerMetadata;
        content.set(type + part.id, { type, text: (before?.text ?? "") + delta, providerMetadata });
        add(draft, type, delta);
        break;
      }
      case "tool-call":
        content.set(`call${content.size}`, part);
        break;
      case "finish":
        return finish(draft, [...content.values()], part.finishReason, part.usage);
      case "error": {
        if (isUnknownEvent(part.error, event)) break;
        const cause = unwrap(part.error);
        throw isOurs(cause) ? cause : new Interruption("reading");
      }
    }
  }
}

function add(draft: Draft, type: Written["type"], text: string): void {
  if (type === "text") draft.addText(text);
  else draft.reasoning += text;
}

function finish(
  draft: Draft,
  content: LanguageModelV3Content[],
  reason: LanguageModelV3FinishReason,
  { inputTokens, outputTokens }: LanguageModelV3Usage,
): void {
  const turn: AssistantTurn = { role: "assistant", content: [] };
  for (const part of content) {
    const providerOptions = part.providerMetadata;
    if (part.type === "tool-call") {
      const { toolCallId, toolName } = part;
      const input = parseJson(part.input.trim() || "{}") ?? part.input;
      draft.calls.push({ id: toolCallId, name: toolName, arguments: input });
      turn.content.push({ type: "tool-call", toolCallId, toolName, input: asObject(input), providerOptions });
    } else if (part.type === "reasoning" || (part.type === "text" && part.text.trim())) {
      turn.content.push({ type: part.type, text: part.text, providerOptions });
    }
  }
  draft.replay = turn;
  draft.finish = reason.raw ?? draft.finish;
  draft.tokens = {
    input_tokens: inputTokens.total ?? 0,
    output_tokens: outputTokens.total ?? 0,
    cache_read_tokens: inputTokens.cacheRead ?? 0,
    cache_write_tokens: inputTokens.cacheWrite ?? draft.tokens.cache_write_tokens ?? 0,
    reasoning_tokens: outputTokens.reasoning ?? 0,
  };
}

/** Providers add kinds of events. One can be passed over as long as it carries none of the reply. */
function isUnknownEvent(error: unknown, event: unknown): boolean {
  return TypeValidationError.isInstance(error) && !/"(content|text|arguments)":"[^"]/.test(JSON.stringify(event));
}

function isOurs(thrown: unknown): boolean {
  return thrown instanceof Rejection || thrown instanceof Interruption || thrown instanceof CatenaError;
}

/** The SDK wraps errors of the transport, and throws an error that opens a stream as one of its own. */
function unwrap(thrown: unknown): unknown {
  if (!APICallError.isInstance(thrown)) return thrown;
  if (isOurs(thrown.cause)) return thrown.cause;
  if (thrown.statusCode === 200 || !thrown.responseBody) return thrown;
  const body = parseJson(thrown.responseBody);
  return Rejection.within(body) ?? Rejection.within({ error: body }) ?? thrown;
}
