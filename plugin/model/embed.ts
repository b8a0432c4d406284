// Asks a provider for embeddings. The three wire formats are a line each, so the SDK is not loaded for them.
import type { EmbedRequest } from "../../pkg/catena";
import { CatenaError } from "../core/errors";
import { bearer, resolveEndpoint, type Endpoint } from "./endpoint";
import { Rejection, notAnApi } from "./failure";
import { PROVIDERS } from "./providers";
import { withRetries } from "./retry";
import { readText, send } from "./transport";
import type { Connection } from "./types";

/** One vector for each of the request's texts, in their order. */
export async function embed(request: EmbedRequest, connection: Connection): Promise<Float32Array[]> {
  const { provider } = request.model;
  if (!PROVIDERS[provider].embeds) {
    const message = "That provider has no embedding models. Choose OpenAI, Google, OpenRouter, Ollama or a server.";
    throw new CatenaError("settings", message);
  }
  const endpoint = resolveEndpoint(request.model, connection);
  if (!endpoint.model) throw new CatenaError("settings", "The embedding model has no name. Give it one.");
  const ask = provider === "google" ? askGoogle : provider === "ollama" ? askOllama : askOpenAi;
  const vectors = await withRetries(endpoint, () => ask(endpoint, request));
  if (!Array.isArray(vectors) || !vectors.every(Array.isArray)) throw notAnApi(endpoint);
  return vectors.map((values: number[]) => Float32Array.from(values));
}

async function askOpenAi(endpoint: Endpoint, { texts }: EmbedRequest): Promise<unknown> {
  const body = { model: endpoint.model, input: texts, encoding_format: "float" };
  const { data } = await post<{ data?: { index: number; embedding: unknown }[] }>(endpoint, "/embeddings", body);
  return data?.sort((left, right) => left.index - right.index).map(({ embedding }) => embedding);
}

async function askOllama(endpoint: Endpoint, { texts }: EmbedRequest): Promise<unknown> {
  return (await post<{ embeddings?: unknown }>(endpoint, "/api/embed", { model: endpoint.model, input: texts }))
    .embeddings;
}

async function askGoogle(endpoint: Endpoint, { texts, query }: EmbedRequest): Promise<unknown> {
  const name = endpoint.model.replace(/^models\//, "");
  const requests = texts.map((text) => ({
    model: `models/${name}`,
    content: { parts: [{ text }] },
    taskType: query ? "RETRIEVAL_QUERY" : "RETRIEVAL_DOCUMENT",
    // Its full vectors would take several times the memory of the notes themselves.
    outputDimensionality: 768,
  }));
  const path = `/models/${encodeURIComponent(name)}:batchEmbedContents`;
  const headers: Record<string, string> = endpoint.key ? { "x-goog-api-key": endpoint.key } : {};
  const { embeddings } = await post<{ embeddings?: { values: unknown }[] }>(endpoint, path, { requests }, headers);
  return embeddings?.map(({ values }) => values);
}

async function post<T>(endpoint: Endpoint, path: string, body: object, headers = bearer(endpoint)): Promise<T> {
  const reply = JSON.parse(await readText(await send(endpoint, endpoint.url + path, headers, body))) as T;
  const rejection = Rejection.within(reply);
  if (rejection) throw rejection;
  return reply;
}
