// Google's generateContent API.
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import type { ProviderAdapter } from "./adapter";
import type { Endpoint } from "./endpoint";
import { callSdk, type SdkProvider } from "./sdk";
import { getJson } from "./transport";
import type { ModelInfo } from "./types";

interface Listed {
  name: string;
  displayName?: string;
  inputTokenLimit?: number;
  outputTokenLimit?: number;
  thinking?: boolean;
  supportedGenerationMethods?: string[];
}

export const adapter: ProviderAdapter = {
  call(endpoint, request, mode, draft) {
    const settings = { baseURL: endpoint.url, apiKey: endpoint.key ?? "" };
    const thinkingConfig = request.effort && { thinkingLevel: request.effort };
    const provider: SdkProvider = {
      model: (transport) => createGoogleGenerativeAI({ ...settings, fetch: transport })(endpoint.model),
      // The SDK would cut the schema down to the older `responseSchema`. Only one of the two may be sent.
      options: { google: { structuredOutputs: false, thinkingConfig } },
      edit(body) {
        if (!request.schema || mode.format !== "schema") return;
        body.generationConfig = { ...(body.generationConfig as object), responseJsonSchema: request.schema };
      },
      inspect(event) {
        draft.refused ??= (event as { promptFeedback?: { blockReason?: string } })?.promptFeedback?.blockReason;
      },
    };
    return callSdk(provider, endpoint, request, mode, draft);
  },
  list: (endpoint) => listFrom(endpoint),
};

async function listFrom(endpoint: Endpoint, token?: string): Promise<ModelInfo[]> {
  const query = new URLSearchParams({ pageSize: "1000", ...(token && { pageToken: token }) });
  const headers = { "x-goog-api-key": endpoint.key ?? "" };
  const page = await getJson<{ models?: Listed[]; nextPageToken?: string }>(endpoint, `/models?${query}`, headers);
  const models = (page.models ?? [])
    .filter((model) => model.supportedGenerationMethods?.includes("generateContent"))
    .map((model) => {
      const name = model.name.replace(/^models\//, "");
      const limits = { context: model.inputTokenLimit, output: model.outputTokenLimit, thinks: model.thinking };
      return { name, label: model.displayName ?? name, ...limits };
    });
  const more = page.nextPageToken && page.nextPageToken !== token;
  return more ? [...models, ...(await listFrom(endpoint, page.nextPageToken))] : models;
}
