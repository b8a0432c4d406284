// The Chat Completions API, as OpenAI, OpenRouter and compatible servers each want it.
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import type { ModelRequest } from "../../pkg/catena";
import { bearer, type Endpoint } from "./endpoint";
import { callSdk } from "./sdk";
import { getJson } from "./transport";
import type { Manner, Wire } from "./wire";

/** The lists mix these in with chat models, and do not say which is which. */
const NOT_FOR_CHAT = /embed|whisper|\btts\b|dall-e|gpt-image|moderation|transcribe|realtime|audio|sora|rerank/i;

interface Reply {
  choices?: Partial<Record<"delta" | "message", { refusal?: string | null }>>[];
}

interface Listed {
  id: string;
  name?: string;
  context_length?: number | null;
  max_model_len?: number | null;
}

export const wire: Wire = {
  call: (endpoint, request, manner) =>
    callSdk(
      {
        model: (transport) =>
          createOpenAICompatible({
            name: "chat",
            baseURL: endpoint.url,
            apiKey: endpoint.key,
            includeUsage: true,
            supportsStructuredOutputs: true,
            fetch: transport,
          })(endpoint.model),
        edit: (body) => edit(body, endpoint, request, manner),
        refusalIn(event) {
          const choice = (event as Reply | undefined)?.choices?.[0];
          return (choice?.delta ?? choice?.message)?.refusal || undefined;
        },
      },
      endpoint,
      request,
      manner,
    ),

  async list(endpoint) {
    const listed = await getJson<{ data: Listed[] } | Listed[]>(endpoint, "/models", bearer(endpoint));
    return (Array.isArray(listed) ? listed : listed.data)
      .filter(({ id }) => !NOT_FOR_CHAT.test(id))
      .map((model) => ({
        name: model.id,
        label: model.name ?? model.id,
        context: model.context_length ?? model.max_model_len ?? undefined,
      }))
      .sort((a, b) => a.name.localeCompare(b.name));
  },
};

function edit(body: Record<string, unknown>, { provider, model }: Endpoint, request: ModelRequest, manner: Manner) {
  const newerCap =
    provider === "openai" ? !manner.without.includes("max_completion_tokens") : manner.without.includes("max_tokens");
  if (newerCap) Object.assign(body, { max_tokens: undefined, max_completion_tokens: body.max_tokens });

  if (provider === "openai") Object.assign(body, { store: false, prompt_cache_key: `catena-${request.task}` });
  if (provider === "openrouter") {
    // Without these, a route may ignore the schema, and a small one cuts the middle out of the prompt.
    if (body.response_format) body.provider = { require_parameters: true };
    body.plugins = [{ id: "context-compression", enabled: false }];
    const [first] = body.messages as { role: string; content: unknown }[];
    if (model.startsWith("anthropic/") && first?.role === "system") {
      first.content = [{ type: "text", text: first.content, cache_control: { type: "ephemeral" } }];
    }
  }
}
