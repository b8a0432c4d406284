// Makes one call through a provider package of the AI SDK. The SDK writes the request and decodes the events;
// statuses, retries and endings are judged by our own code, which is the same for every provider.
import {
  APICallError,
  TypeValidationError,
  type LanguageModelV3,
  type LanguageModelV3CallOptions,
  type LanguageModelV3FinishReason,
  type LanguageModelV3Usage,
  type SharedV3ProviderOptions,
} from "@ai-sdk/provider";
import type { ModelRequest } from "../../pkg/catena";
import { CatenaError } from "../core/errors";
import type { Endpoint } from "./endpoint";
import { Interruption, Rejection, notAnApi } from "./failure";
import { itemsOf, readText, send } from "./transport";
import type { Answer, Manner } from "./wire";

export interface SdkProvider {
  model(transport: typeof fetch): LanguageModelV3;
  options?: SharedV3ProviderOptions;
  systemOptions?: SharedV3ProviderOptions;
  /** Changes what the SDK has no option for. */
  edit?(body: Record<string, unknown>): void;
  /** Finds a refusal in a reply or in one of its events. */
  refusalIn(event: unknown): string | undefined;
}

/** Carries a reply that came in one piece although a stream was asked for. */
class WholeReply extends Error {
  constructor(readonly text: string) {
    super();
  }
}

export async function callSdk(
  provider: SdkProvider,
  endpoint: Endpoint,
  request: ModelRequest,
  manner: Manner,
): Promise<Answer> {
  const options = callOptions(provider, request, manner);
  const transport = transportFor(provider, endpoint, manner);
  try {
    return await (manner.stream ? stream : generate)(provider, transport, options, endpoint);
  } catch (thrown) {
    if (!(thrown instanceof WholeReply)) throw unwrap(thrown);
    return generate(provider, () => Promise.resolve(new Response(thrown.text)), options, endpoint);
  }
}

function callOptions(provider: SdkProvider, request: ModelRequest, { format }: Manner): LanguageModelV3CallOptions {
  const { system, prompt, schema, task, picture } = request;
  const shown = picture ? [{ type: "file" as const, mediaType: picture.media_type, data: picture.base64 }] : [];
  const name = task.replace(/[^\w-]/g, "_");
  return {
    prompt: [
      ...(system ? [{ role: "system" as const, content: system, providerOptions: provider.systemOptions }] : []),
      { role: "user", content: [...shown, { type: "text", text: prompt }] },
    ],
    maxOutputTokens: request.max_output_tokens,
    responseFormat:
      schema && format !== "text"
        ? { type: "json", name, schema: format === "schema" ? schema : undefined }
        : undefined,
    providerOptions: provider.options,
    includeRawChunks: true,
  };
}

function transportFor(provider: SdkProvider, endpoint: Endpoint, manner: Manner): typeof fetch {
  return async (url, init) => {
    const body = JSON.parse(init?.body as string) as Record<string, unknown>;
    provider.edit?.(body);
    for (const field of manner.without) if (!field.startsWith("max_")) delete body[field];
    const response = await send(endpoint, url as string, init?.headers ?? {}, body);
    if (response.headers.get("content-type")?.includes("event-stream")) return response;

    const text = (await readText(response)).trimStart();
    if (/^(data:|event:|:)/.test(text)) return new Response(text);
    if (!text.startsWith("{")) throw notAnApi(endpoint);
    const rejection = Rejection.within(JSON.parse(text));
    if (rejection) throw rejection;
    if (manner.stream) throw new WholeReply(text);
    return new Response(text);
  };
}

type Read = (
  provider: SdkProvider,
  transport: typeof fetch,
  options: LanguageModelV3CallOptions,
  endpoint: Endpoint,
) => Promise<Answer>;

const stream: Read = async (provider, transport, options, { access }) => {
  const answer: Answer = { text: "", finish: undefined, inputTokens: 0, outputTokens: 0 };
  let event: unknown;
  for await (const part of itemsOf((await provider.model(transport).doStream(options)).stream)) {
    if (part.type === "raw") {
      event = part.rawValue;
      const rejection = Rejection.within(event);
      if (rejection) throw rejection;
      const refused = provider.refusalIn(event);
      if (refused !== undefined) answer.refused = (answer.refused ?? "") + refused;
    } else if (part.type === "text-delta") {
      answer.text += part.delta;
      if (answer.refused === undefined) access.onText?.(part.delta);
    } else if (part.type === "finish") {
      return finished(answer, part.finishReason, part.usage);
    } else if (part.type === "error" && !isUnknownEvent(part.error, event)) {
      const cause = unwrap(part.error);
      throw isOurs(cause) ? cause : new Interruption("reading");
    }
  }
  return answer;
};

const generate: Read = async (provider, transport, options, { access }) => {
  const { content, finishReason, usage, response } = await provider.model(transport).doGenerate(options);
  const text = content.map((part) => (part.type === "text" ? part.text : "")).join("");
  const refused = provider.refusalIn(response?.body);
  if (refused === undefined) access.onText?.(text);
  return finished({ text, refused }, finishReason, usage);
};

function finished(
  answer: Pick<Answer, "text" | "refused">,
  reason: LanguageModelV3FinishReason,
  { inputTokens, outputTokens }: LanguageModelV3Usage,
): Answer {
  return {
    ...answer,
    finish: reason.raw,
    inputTokens: inputTokens.total ?? 0,
    outputTokens: outputTokens.total ?? 0,
  };
}

/** Providers add kinds of events. One can be passed over as long as it carries none of the reply. */
function isUnknownEvent(error: unknown, event: unknown): boolean {
  return TypeValidationError.isInstance(error) && !/"(content|text)":"[^"]/.test(JSON.stringify(event));
}

function isOurs(thrown: unknown): boolean {
  return thrown instanceof Rejection || thrown instanceof Interruption || thrown instanceof CatenaError;
}

/** The SDK wraps errors of the transport, and throws an error that opens a stream as one of its own. */
function unwrap(thrown: unknown): unknown {
  if (!APICallError.isInstance(thrown)) return thrown;
  if (isOurs(thrown.cause)) return thrown.cause;
  if (thrown.statusCode === 200 || !thrown.responseBody) return thrown;
  return Rejection.within({ error: JSON.parse(thrown.responseBody) as unknown }) ?? thrown;
}
