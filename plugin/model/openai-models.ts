// The models of an OpenAI-compatible server, with whichever limits its kind of server lists.
import type { ModelLimits } from "../../pkg/catena";
import { bearer, type Endpoint } from "./endpoint";
import { getJson, readText, send } from "./transport";
import type { ModelInfo } from "./types";

/** The lists mix these in with chat models, and do not say which is which. */
const NOT_FOR_CHAT = /embed|whisper|\btts\b|dall-e|gpt-image|moderation|transcribe|realtime|audio|sora|rerank/i;
/** What LM Studio loads a model with unless it is told otherwise. */
const LM_STUDIO_CONTEXT = 4096;

interface Listed {
  id: string;
  name?: string;
  /** vLLM's. */
  max_model_len?: number | null;
  /** Groq's. */
  context_window?: number | null;
  /** The rest are OpenRouter's. Its prices are for one token. */
  context_length?: number | null;
  top_provider?: { max_completion_tokens?: number | null };
  pricing?: { prompt?: string; completion?: string };
  supported_parameters?: string[];
  architecture?: { input_modalities?: string[] };
}

interface StudioModel {
  key: string;
  loaded_instances: { id: string; config: { context_length: number } }[];
  capabilities?: { vision?: boolean; trained_for_tool_use?: boolean; reasoning?: object };
}

export async function listModels(endpoint: Endpoint): Promise<ModelInfo[]> {
  const listed = await getJson<{ data: Listed[] } | Listed[]>(endpoint, "/models", bearer(endpoint));
  return (Array.isArray(listed) ? listed : listed.data)
    .filter(({ id }) => !NOT_FOR_CHAT.test(id))
    .map(infoOf)
    .sort((a, b) => a.name.localeCompare(b.name));
}

export async function describeModel(endpoint: Endpoint): Promise<ModelLimits | undefined> {
  // OpenAI lists no limits.
  if (endpoint.provider === "openai") return undefined;
  const models = await listModels(endpoint);
  // OpenRouter takes a way of routing after a colon.
  const names = [endpoint.model, endpoint.model.replace(/:(nitro|floor)$/, "")];
  const listed = names.map((name) => models.find((model) => model.name === name)).find(Boolean);
  if (listed?.context || endpoint.provider !== "compatible") return listed;
  const root = { ...endpoint, url: endpoint.url.replace(/\/v1$/, "") };
  return (await fromLmStudio(root, endpoint)) ?? (await fromLlamaCpp(root)) ?? listed;
}

function infoOf(model: Listed): ModelInfo {
  // A router's price is -1.
  const perMillion = (price?: string) => (Number(price) >= 0 ? Number((Number(price) * 1e6).toFixed(6)) : undefined);
  return {
    name: model.id,
    label: model.name ?? model.id,
    context: model.context_length ?? model.max_model_len ?? model.context_window ?? undefined,
    output: model.top_provider?.max_completion_tokens ?? undefined,
    tools: model.supported_parameters?.includes("tools"),
    thinks: model.supported_parameters?.includes("reasoning"),
    pictures: model.architecture?.input_modalities?.includes("image"),
    input_price: perMillion(model.pricing?.prompt),
    output_price: perMillion(model.pricing?.completion),
  };
}

async function fromLmStudio(root: Endpoint, endpoint: Endpoint): Promise<ModelLimits | undefined> {
  const isOurs = ({ id }: { id: string }): boolean => id === root.model;
  const find = async (): Promise<StudioModel | undefined> => {
    const listed = await getOptional<{ models?: StudioModel[] }>(root, "/api/v1/models");
    return listed?.models?.find((model) => model.key === root.model || model.loaded_instances.some(isOurs));
  };
  let model = await find();
  if (model?.loaded_instances.length === 0) {
    // The context is settled only when the model is loaded, which the first call does.
    const body = { model: root.model, messages: [{ role: "user", content: "Hello" }], max_tokens: 1 };
    const loading = send(endpoint, `${endpoint.url}/chat/completions`, bearer(endpoint), body).then(readText);
    model = (await loading.then(find, () => undefined)) ?? model;
  }
  if (!model) return undefined;
  const { loaded_instances: instances, capabilities: can } = model;
  const context = (instances.find(isOurs) ?? instances[0])?.config.context_length ?? LM_STUDIO_CONTEXT;
  return { context, tools: can?.trained_for_tool_use, pictures: can?.vision, thinks: can?.reasoning && true };
}

async function fromLlamaCpp(root: Endpoint): Promise<ModelLimits | undefined> {
  const props = await getOptional<{ default_generation_settings?: { n_ctx?: number } }>(root, "/props");
  const context = props?.default_generation_settings?.n_ctx;
  return context ? { context } : undefined;
}

/** For a path that only one kind of server has. */
function getOptional<T>(endpoint: Endpoint, path: string): Promise<T | undefined> {
  return getJson<T>(endpoint, path, bearer(endpoint)).catch(() => undefined);
}
