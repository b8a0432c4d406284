// Google's generateContent API.
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import type { Endpoint } from "./endpoint";
import { callSdk } from "./sdk";
import { getJson } from "./transport";
import type { ModelInfo } from "./types";
import type { Wire } from "./wire";

interface ModelPage {
  models?: { name: string; displayName?: string; inputTokenLimit?: number; supportedGenerationMethods?: string[] }[];
  nextPageToken?: string;
}

export const wire: Wire = {
  call: (endpoint, request, manner) =>
    callSdk(
      {
        model: (transport) =>
          createGoogleGenerativeAI({ baseURL: endpoint.url, apiKey: endpoint.key ?? "", fetch: transport })(
            endpoint.model,
          ),
        // The SDK would cut the schema down to the older `responseSchema`. Only one of the two may be sent.
        options: { google: { structuredOutputs: false } },
        edit(body) {
          if (!request.schema || manner.format !== "schema") return;
          body.generationConfig = { ...(body.generationConfig as object), responseJsonSchema: request.schema };
        },
        refusalIn: (event) => (event as { promptFeedback?: { blockReason?: string } })?.promptFeedback?.blockReason,
      },
      endpoint,
      request,
      manner,
    ),
  list: (endpoint) => listFrom(endpoint),
};

async function listFrom(endpoint: Endpoint, token?: string): Promise<ModelInfo[]> {
  const query = new URLSearchParams({ pageSize: "1000", ...(token && { pageToken: token }) });
  const page = await getJson<ModelPage>(endpoint, `/models?${query}`, { "x-goog-api-key": endpoint.key ?? "" });
  const models = (page.models ?? [])
    .filter((model) => model.supportedGenerationMethods?.includes("generateContent"))
    .map((model) => {
      const name = model.name.replace(/^models\//, "");
      return { name, label: model.displayName ?? name, context: model.inputTokenLimit };
    });
  const more = page.nextPageToken && page.nextPageToken !== token;
  return more ? [...models, ...(await listFrom(endpoint, page.nextPageToken))] : models;
}
