// Anthropic's Messages API.
import { createAnthropic } from "@ai-sdk/anthropic";
import type { Endpoint } from "./endpoint";
import { callSdk } from "./sdk";
import { getJson } from "./transport";
import type { ModelInfo } from "./types";
import type { Wire } from "./wire";

const FROM_BROWSER = { "anthropic-dangerous-direct-browser-access": "true" };

interface Ending {
  stop_reason?: string;
  stop_details?: { category?: string; explanation?: string } | null;
}

interface ModelPage {
  data: { id: string; display_name?: string; max_input_tokens?: number | null }[];
  has_more?: boolean;
  last_id?: string;
}

export const wire: Wire = {
  call: (endpoint, request, manner) =>
    callSdk(
      {
        model: (transport) =>
          createAnthropic({
            baseURL: endpoint.url,
            apiKey: endpoint.key ?? "",
            headers: FROM_BROWSER,
            fetch: transport,
          })(endpoint.model),
        // For a model that it does not know, the SDK would force a tool call, which current models reject.
        options: { anthropic: { structuredOutputMode: "outputFormat" } },
        systemOptions: { anthropic: { cacheControl: { type: "ephemeral" } } },
        refusalIn(event) {
          const message = (event ?? {}) as Ending & { delta?: Ending };
          const { stop_reason: reason, stop_details: details } = message.delta ?? message;
          return reason === "refusal" ? (details?.explanation ?? details?.category ?? "") : undefined;
        },
      },
      endpoint,
      request,
      manner,
    ),
  list: (endpoint) => listFrom(endpoint),
};

async function listFrom(endpoint: Endpoint, after?: string): Promise<ModelInfo[]> {
  const headers = { ...FROM_BROWSER, "anthropic-version": "2023-06-01", "x-api-key": endpoint.key ?? "" };
  const query = new URLSearchParams({ limit: "1000", ...(after && { after_id: after }) });
  const page = await getJson<ModelPage>(endpoint, `/models?${query}`, headers);
  const models = page.data.map(({ id, display_name: label, max_input_tokens: context }) => ({
    name: id,
    label: label ?? id,
    context: context ?? undefined,
  }));
  const more = page.has_more && page.last_id && page.last_id !== after;
  return more ? [...models, ...(await listFrom(endpoint, page.last_id))] : models;
}
