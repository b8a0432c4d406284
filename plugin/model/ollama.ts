// Ollama's native API. Its OpenAI-compatible one cannot be told the context size, and cuts long prompts silently.
import type { ChatMessage, ModelRequest } from "../../pkg/catena";
import { CatenaError } from "../core/errors";
import type { ProviderAdapter, RequestMode } from "./adapter";
import { bearer, type Endpoint } from "./endpoint";
import { Interruption, Rejection, aside, overflow } from "./failure";
import { asObject } from "./sdk-prompt";
import { getJson, piecesOf, send } from "./transport";
import type { ModelInfo } from "./types";

/** The first version that honours `truncate` and `shift`. */
const OLDEST = "0.12.4";

interface Line {
  message?: {
    content?: string;
    thinking?: string;
    tool_calls?: { id?: string; function: { name: string; arguments?: unknown } }[];
  };
  done?: boolean;
  done_reason?: string;
  prompt_eval_count?: number;
  eval_count?: number;
}

interface Listed {
  name: string;
  remote_host?: string;
  capabilities?: string[];
  details?: { context_length?: number };
}

export const adapter: ProviderAdapter = {
  async call(endpoint, request, mode, draft) {
    const response = await send(endpoint, `${endpoint.url}/api/chat`, bearer(endpoint), body(endpoint, request, mode));
    draft.isAccepted = true;
    for await (const line of linesOf(response)) {
      const rejection = Rejection.within(line);
      if (rejection) throw rejection;
      draft.addText(line.message?.content ?? "");
      draft.reasoning += line.message?.thinking ?? "";
      for (const { id, function: called } of line.message?.tool_calls ?? []) {
        const ownId = `call_${request.messages?.length ?? 0}_${draft.calls.length}`;
        draft.calls.push({ id: id ?? ownId, name: called.name, arguments: called.arguments ?? {} });
      }
      if (!line.done) continue;
      draft.tokens = { input_tokens: line.prompt_eval_count ?? 0, output_tokens: line.eval_count ?? 0 };
      // A server that ignores `truncate` shows only by this count that it cut the prompt to fit.
      if (draft.tokens.input_tokens >= request.context_tokens) throw overflow(endpoint, "Ollama cut it to fit");
      draft.finish = line.done_reason ?? "stop";
      return;
    }
  },

  // A local model's context is left out: it is what the model was trained for, not what this machine can hold.
  list: async (endpoint) =>
    (await listAll(endpoint)).map((model) => (model.remote ? model : { ...model, context: undefined })),

  describe: async (endpoint) =>
    (await listAll(endpoint)).find(({ name }) => name === endpoint.model || name === `${endpoint.model}:latest`),

  async check(endpoint) {
    const { version = "" } = await getJson<{ version?: string }>(endpoint, "/api/version", bearer(endpoint));
    // A build from source calls itself 0.0.0.
    if (!/^0\.[1-9]/.test(version) || version.localeCompare(OLDEST, "en", { numeric: true }) >= 0) return;
    const message = `This Ollama${aside(version, endpoint)} cuts long prompts without telling. Update it to ${OLDEST} or later.`;
    throw new CatenaError("settings", message);
  },
};

async function listAll(endpoint: Endpoint): Promise<ModelInfo[]> {
  const { models } = await getJson<{ models: Listed[] }>(endpoint, "/api/tags", bearer(endpoint));
  const isCloud = new URL(endpoint.url).hostname === "ollama.com";
  return models
    .filter(({ capabilities }) => capabilities?.includes("completion") ?? true)
    .map(({ name, remote_host: host, capabilities, details }) => ({
      name,
      label: host ? `${name} (runs in Ollama's cloud)` : name,
      remote: isCloud || Boolean(host),
      context: details?.context_length,
      tools: capabilities?.includes("tools"),
      pictures: capabilities?.includes("vision"),
      thinks: capabilities?.includes("thinking"),
    }));
}

function body({ model }: Endpoint, request: ModelRequest, mode: RequestMode): object {
  const { system, prompt, schema, effort, messages = [], tools = [] } = request;
  // It has no way to define tools and forbid their use.
  const mayCall = tools.length > 0 && !request.must_answer;
  return {
    model,
    messages: [
      ...(system ? [{ role: "system", content: system }] : []),
      { role: "user", content: prompt, images: request.picture && [request.picture.base64] },
      ...messages.map(toOllama),
    ],
    tools: mayCall ? tools.map((tool) => ({ type: "function", function: tool })) : undefined,
    stream: mode.stream,
    format: schema ? { schema, json: "json", text: undefined }[mode.format] : undefined,
    // For most local models any level means thinking without bounds. GPT-OSS cannot stop, and takes only a level.
    think: effort === "low" && !model.includes("gpt-oss") ? false : effort,
    truncate: false,
    shift: false,
    options: { num_ctx: request.context_tokens, num_predict: request.max_output_tokens },
  };
}

function toOllama(message: ChatMessage): object {
  const { role, text: content } = message;
  if (message.role === "tool") return { role, content, tool_name: message.name, tool_call_id: message.id };
  if (message.role === "user" || message.calls.length === 0) return { role, content };
  const tool_calls = message.calls.map(({ id, name, arguments: given }) => ({
    id,
    function: { name, arguments: asObject(given) },
  }));
  return { role, content, tool_calls };
}

async function* linesOf(response: Response): AsyncGenerator<Line> {
  let rest = "";
  for await (const piece of piecesOf(response)) {
    const lines = (rest + piece).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) if (line.trim()) yield JSON.parse(line) as Line;
  }
  if (rest.startsWith("{") && !rest.trimEnd().endsWith("}")) throw new Interruption("reading");
  if (rest.trim()) yield JSON.parse(rest) as Line;
}
