// Ollama's native API. Its OpenAI-compatible one cannot be told the context size, and cuts long prompts silently.
import type { ModelRequest } from "../../pkg/catena";
import { CatenaError } from "../core/errors";
import { bearer, type Endpoint } from "./endpoint";
import { Interruption, Rejection, aside, overflow } from "./failure";
import { getJson, piecesOf, send } from "./transport";
import type { Answer, Manner, Wire } from "./wire";

/** The first version that honours `truncate` and `shift`. */
const OLDEST = "0.12.4";

interface Line {
  message?: { content?: string };
  done?: boolean;
  done_reason?: string;
  prompt_eval_count?: number;
  eval_count?: number;
}

interface Tags {
  models: { name: string; remote_host?: string; capabilities?: string[] }[];
}

export const wire: Wire = {
  async call(endpoint, request, manner) {
    const response = await send(
      endpoint,
      `${endpoint.url}/api/chat`,
      bearer(endpoint),
      body(endpoint, request, manner),
    );
    const answer: Answer = { text: "", finish: undefined, inputTokens: 0, outputTokens: 0 };
    for await (const line of linesOf(response)) {
      const rejection = Rejection.within(line);
      if (rejection) throw rejection;
      const content = line.message?.content;
      if (content) {
        answer.text += content;
        endpoint.access.onText?.(content);
      }
      if (!line.done) continue;
      const { done_reason: finish = "stop", prompt_eval_count: inputTokens = 0, eval_count: outputTokens = 0 } = line;
      // An older server ignores `truncate`, and shows only by this count that it cut the prompt to fit.
      if (inputTokens >= request.context_tokens) throw overflow(endpoint, "Ollama cut it to fit");
      return { ...answer, finish, inputTokens, outputTokens };
    }
    return answer;
  },

  // The list's context lengths are left out: they are what a model was trained for, not what this machine can hold.
  async list(endpoint) {
    const { models } = await getJson<Tags>(endpoint, "/api/tags", bearer(endpoint));
    return models
      .filter(({ capabilities }) => capabilities?.includes("completion") ?? true)
      .map(({ name, remote_host: remote }) =>
        remote ? { name, label: `${name} (runs in Ollama's cloud)`, remote: true } : { name, label: name },
      );
  },

  async check(endpoint) {
    const { version = "" } = await getJson<{ version?: string }>(endpoint, "/api/version", bearer(endpoint));
    // A build from source calls itself 0.0.0.
    if (!/^0\.[1-9]/.test(version) || version.localeCompare(OLDEST, "en", { numeric: true }) >= 0) return;
    const message = `This Ollama${aside(version, endpoint)} cuts long prompts without telling. Update it to ${OLDEST} or later.`;
    throw new CatenaError("settings", message);
  },
};

function body({ model }: Endpoint, request: ModelRequest, manner: Manner): object {
  const { system, prompt, schema } = request;
  // GPT-OSS cannot stop thinking, and takes only a level.
  const think = model.includes("gpt-oss") ? "low" : false;
  return {
    model,
    messages: [
      ...(system ? [{ role: "system", content: system }] : []),
      { role: "user", content: prompt, images: request.picture && [request.picture.base64] },
    ],
    stream: manner.stream,
    format: schema ? { schema, json: "json", text: undefined }[manner.format] : undefined,
    think: manner.without.includes("think") ? undefined : think,
    truncate: false,
    shift: false,
    options: { num_ctx: request.context_tokens, num_predict: request.max_output_tokens },
  };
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
