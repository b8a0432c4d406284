// Anthropic's Messages API.
import { createAnthropic } from "@ai-sdk/anthropic";
import type { ProviderAdapter } from "./adapter";
import type { Endpoint } from "./endpoint";
import { callSdk, type SdkProvider } from "./sdk";
import { getJson } from "./transport";
import type { ModelInfo } from "./types";

interface Ending {
  stop_reason?: string;
  stop_details?: { category?: string; explanation?: string } | null;
}

interface Listed {
  id: string;
  display_name?: string;
  max_input_tokens?: number | null;
  max_tokens?: number | null;
  capabilities?: Partial<Record<"image_input" | "effort", { supported?: boolean }>> | null;
}

export const adapter: ProviderAdapter = {
  call(endpoint, request, mode, draft) {
    const settings = { baseURL: endpoint.url, apiKey: endpoint.key ?? "", headers: headersFor(endpoint) };
    const provider: SdkProvider = {
      model: (transport) => createAnthropic({ ...settings, fetch: transport })(endpoint.model),
      // For a model that it does not know, the SDK would force a tool call, which current models reject.
      options: { anthropic: { structuredOutputMode: "outputFormat", effort: request.effort } },
      cacheMark: { anthropic: { cacheControl: { type: "ephemeral" } } },
      inspect(event) {
        const message = (event ?? {}) as Ending & { delta?: Ending };
        const { stop_reason: reason, stop_details: details } = message.delta ?? message;
        if (reason === "refusal") draft.refused = details?.explanation ?? details?.category ?? "";
      },
    };
    return callSdk(provider, endpoint, request, mode, draft);
  },

  list: (endpoint) => listFrom(endpoint),

  // The list has no aliases, and this resolves them.
  describe: async (endpoint) => infoOf(await get(endpoint, `/models/${encodeURIComponent(endpoint.model)}`)),
};

/** A blank workspace is itself rejected, so it is left out. */
function headersFor({ workspace }: Endpoint): Record<string, string> {
  return {
    "anthropic-dangerous-direct-browser-access": "true",
    ...(workspace && { "anthropic-workspace-id": workspace }),
  };
}

function get<T>(endpoint: Endpoint, path: string): Promise<T> {
  const headers = { ...headersFor(endpoint), "anthropic-version": "2023-06-01", "x-api-key": endpoint.key ?? "" };
  return getJson<T>(endpoint, path, headers);
}

async function listFrom(endpoint: Endpoint, after?: string): Promise<ModelInfo[]> {
  const query = new URLSearchParams({ limit: "1000", ...(after && { after_id: after }) });
  const page = await get<{ data: Listed[]; has_more?: boolean; last_id?: string }>(endpoint, `/models?${query}`);
  const models = page.data.map(infoOf);
  const more = page.has_more && page.last_id && page.last_id !== after;
  return more ? [...models, ...(await listFrom(endpoint, page.last_id))] : models;
}

function infoOf(model: Listed): ModelInfo {
  return {
    name: model.id,
    label: model.display_name ?? model.id,
    context: model.max_input_tokens ?? undefined,
    output: model.max_tokens ?? undefined,
    pictures: model.capabilities?.image_input?.supported,
    thinks: model.capabilities?.effort?.supported,
  };
}
