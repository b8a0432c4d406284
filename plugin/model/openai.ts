// The Chat Completions API, as OpenAI, OpenRouter and compatible servers each want it.
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import type { JSONObject } from "@ai-sdk/provider";
import type { ModelRequest } from "../../pkg/catena";
import type { ProviderAdapter, RequestMode } from "./adapter";
import type { Endpoint } from "./endpoint";
import { describeModel, listModels } from "./openai-models";
import { cacheFields } from "./openai-cache";
import { callSdk, type SdkProvider } from "./sdk";
import type { AssistantTurn } from "./sdk-prompt";

/** A piece of a model's reasoning, which OpenRouter wants back with the results of its calls. */
type Detail = JSONObject & { type?: string; index?: number; text?: string; summary?: string };

interface Reply {
  choices?: Partial<Record<"delta" | "message", { refusal?: string | null; reasoning_details?: Detail[] | null }>>[];
  usage?: { prompt_tokens_details?: { cache_write_tokens?: number | null } | null } | null;
}

export const adapter: ProviderAdapter = {
  async call(endpoint, request, mode, draft) {
    if (mode.responses) return (await import("./openai-responses")).callResponses(endpoint, request, mode, draft);
    const details: Detail[] = [];
    const provider: SdkProvider = {
      model: (transport) =>
        createOpenAICompatible({
          name: "chat",
          baseURL: endpoint.url,
          apiKey: endpoint.key,
          includeUsage: true,
          supportsStructuredOutputs: true,
          fetch: transport,
        })(endpoint.model),
      edit: (body) => edit(body, endpoint, request, mode),
      inspect(event) {
        const { choices, usage } = (event ?? {}) as Reply;
        const message = choices?.[0]?.delta ?? choices?.[0]?.message;
        if (message?.refusal) draft.refused = (draft.refused ?? "") + message.refusal;
        for (const detail of message?.reasoning_details ?? []) addDetail(details, detail);
        draft.tokens.cache_write_tokens ??= usage?.prompt_tokens_details?.cache_write_tokens ?? undefined;
      },
    };
    await callSdk(provider, endpoint, request, mode, draft);
    const turn = draft.replay as AssistantTurn | undefined;
    if (turn && details.length > 0) turn.providerOptions = { openaiCompatible: { reasoning_details: details } };
  },
  list: listModels,
  describe: describeModel,
};

/** A stream sends one detail in many pieces, and its signature holds only for the whole. */
function addDetail(details: Detail[], piece: Detail): void {
  const last = details.at(-1);
  const field = piece.type === "reasoning.text" ? "text" : piece.type === "reasoning.summary" ? "summary" : undefined;
  if (!last || !field || last.type !== piece.type || last.index !== piece.index) return void details.push(piece);
  Object.assign(last, piece, { [field]: (last[field] ?? "") + (piece[field] ?? "") });
}

function edit(body: Record<string, unknown>, { provider, model }: Endpoint, request: ModelRequest, mode: RequestMode) {
  const newerCap =
    provider === "openai" ? !mode.without.includes("max_completion_tokens") : mode.without.includes("max_tokens");
  if (newerCap) Object.assign(body, { max_tokens: undefined, max_completion_tokens: body.max_tokens });
  const [first] = body.messages as { role: string; content: unknown }[];
  const markSystem = (mark: object): void => {
    if (first?.role === "system") first.content = [{ type: "text", text: first.content, ...mark }];
  };

  if (provider !== "openrouter") body.reasoning_effort = request.effort;
  if (provider === "openai") {
    const { fields, mark } = cacheFields(request, mode);
    Object.assign(body, { store: false }, fields);
    if (mark) markSystem(mark);
  }
  if (provider === "openrouter") {
    if (request.effort) body.reasoning = { effort: request.effort };
    // Without these, a route may ignore the schema, and a small one cuts the middle out of the prompt.
    if (body.response_format) body.provider = { require_parameters: true };
    body.plugins = [{ id: "context-compression", enabled: false }];
    if (model.startsWith("anthropic/")) markSystem({ cache_control: { type: "ephemeral" } });
  }
}
