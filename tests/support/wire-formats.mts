// Each provider's wire format as its documentation gives it: what a request must hold, and how a reply is framed.
// Written apart from plugin/model and the SDK, so that the two can disagree.

const sse = (data, event?) => `${event ? `event: ${event}\n` : ""}data: ${JSON.stringify(data)}\n\n`;
const textOf = (content) => (typeof content === "string" ? content : (content ?? []).map((p) => p.text).join(""));
const roleText = (body, role) => textOf(body.messages.find((message) => message.role === role)?.content);
const pieces = (text) => text.match(/[^]{1,200}/gu) ?? [];
const firstOf = (object, fields) => fields.find((field) => field in object);

/** Every reply reports 120 tokens in, 100 of them cached, and 30 out, 10 of them reasoning where there is any. */
export const USAGE = { input_tokens: 120, output_tokens: 30 };

const anthropic = {
  matches: (path) => path.endsWith("/v1/messages"),
  key: (headers) => headers["x-api-key"],
  wrongKey: { status: 401, body: { type: "error", error: { type: "authentication_error", message: "invalid key" } } },
  invalid: (message) => ({ type: "error", error: { type: "invalid_request_error", message } }),
  endings: { complete: "end_turn", cut_off: "max_tokens", refusal: "refusal" },
  fault(body, headers) {
    if (!headers["anthropic-version"]) return "anthropic-version is required";
    if (!body.max_tokens) return "max_tokens is required";
    if (body.messages.at(-1).role !== "user") return "prefill is not supported";
    return firstOf(body, ["temperature", "top_p", "top_k", "tool_choice", "thinking"]);
  },
  read: (body) => ({
    system: textOf(body.system),
    prompt: roleText(body, "user"),
    schema: body.output_config?.format?.schema,
    stream: body.stream === true,
  }),
  whole: ({ text, finish }) => ({
    type: "message",
    id: "msg_1",
    role: "assistant",
    content: [{ type: "text", text }],
    stop_reason: finish,
    usage: { input_tokens: 15, cache_creation_input_tokens: 5, cache_read_input_tokens: 100, output_tokens: 30 },
  }),
  stream({ text, finish, reasoning }) {
    const event = (type, rest = {}) => sse({ type, ...rest }, type);
    const block = (index, start, deltas) => [
      event("content_block_start", { index, content_block: start }),
      ...deltas.map((delta) => event("content_block_delta", { index, delta })),
      event("content_block_stop", { index }),
    ];
    const usage = { ...anthropic.whole({}).usage, output_tokens: 1 };
    const details = finish === "refusal" ? { type: "refusal", category: "cyber", explanation: "Not this." } : null;
    const deltas = pieces(text).map((piece) => ({ type: "text_delta", text: piece }));
    return {
      body: [
        event("message_start", { message: { id: "msg_1", role: "assistant", content: [], usage } }),
        event("ping"),
        event("event_of_the_future", { detail: 1 }),
        ...(reasoning
          ? block(0, { type: "thinking", thinking: "" }, [{ type: "thinking_delta", thinking: reasoning }])
          : []),
        ...block(reasoning ? 1 : 0, { type: "text", text: "" }, deltas),
      ],
      end: [
        event("message_delta", { delta: { stop_reason: finish, stop_details: details }, usage: { output_tokens: 30 } }),
        event("message_stop"),
      ],
    };
  },
  streamError: (error) => sse(error, "error"),
};

const chatUsage = (reasoning) => ({
  prompt_tokens: 120,
  completion_tokens: 30,
  prompt_tokens_details: { cached_tokens: 100 },
  completion_tokens_details: { reasoning_tokens: reasoning ? 10 : 0 },
});

const chat = {
  matches: (path) => path.endsWith("/chat/completions"),
  key: (headers) => headers.authorization?.replace(/^Bearer /, ""),
  wrongKey: { status: 401, body: { error: { message: "Incorrect API key provided", code: "invalid_api_key" } } },
  invalid: (message) => ({ error: { message, type: "invalid_request_error", param: null, code: null } }),
  endings: { complete: "stop", cut_off: "length", refusal: "refusal" },
  fault(body) {
    const format = body.response_format;
    if (format?.type === "json_object" && !JSON.stringify(body.messages).includes("JSON")) return "no mention of it";
    if (format?.type === "json_schema" && !/^[\w-]{1,64}$/.test(format.json_schema.name)) return "bad name";
    if (body.stream_options && !body.stream) return "options without their feature";
    return firstOf(body, ["temperature", "top_p", "n", "stop", "tool_choice"]);
  },
  read: (body) => ({
    system: roleText(body, "system"),
    prompt: roleText(body, "user"),
    schema: body.response_format?.json_schema?.schema,
    stream: body.stream === true,
  }),
  whole({ text, finish, reasoning }) {
    const refused = finish === "refusal";
    const message = { role: "assistant", content: refused ? null : text, refusal: refused ? "Not this." : null };
    return { choices: [{ index: 0, message, finish_reason: refused ? "stop" : finish }], usage: chatUsage(reasoning) };
  },
  stream({ text, finish, reasoning }, body) {
    const refused = finish === "refusal";
    const chunk = (delta, reason = null) => sse({ choices: [{ index: 0, delta, finish_reason: reason }] });
    const deltas = refused ? [{ refusal: "Not " }, { refusal: "this." }] : pieces(text).map((content) => ({ content }));
    return {
      body: [": OPENROUTER PROCESSING\n\n", chunk({ role: "assistant" }), ...deltas.map((delta) => chunk(delta))],
      end: [
        chunk({}, refused ? "stop" : finish),
        ...(body.stream_options?.include_usage ? [sse({ choices: [], usage: chatUsage(reasoning) })] : []),
        "data: [DONE]\n\n",
      ],
    };
  },
  streamError: (error) => sse(error),
};

const google = {
  matches: (path) => /\/v1beta\/models\/[^/]+:(streamG|g)enerateContent$/.test(path),
  key: (headers) => headers["x-goog-api-key"],
  wrongKey: {
    status: 400,
    body: { error: { code: 400, message: "API key not valid.", details: [{ reason: "API_KEY_INVALID" }] } },
  },
  invalid: (message) => ({ error: { code: 400, message, status: "INVALID_ARGUMENT" } }),
  endings: { complete: "STOP", cut_off: "MAX_TOKENS", refusal: "SAFETY" },
  fault({ generationConfig: config }) {
    if (config.responseSchema && config.responseJsonSchema) return "only one of the two may be set";
    return firstOf(config, ["temperature", "topP", "topK"]);
  },
  read: (body, url) => ({
    system: textOf(body.systemInstruction?.parts),
    prompt: textOf(body.contents[0].parts),
    schema: body.generationConfig.responseJsonSchema,
    stream: url.endsWith(":streamGenerateContent?alt=sse"),
  }),
  whole: ({ text, finish, reasoning }) => ({
    candidates: [
      {
        content: { role: "model", parts: [{ text }] },
        finishReason: finish,
        continuationToken: finish === "CONTINUATION" ? "go-on" : undefined,
      },
    ],
    usageMetadata: {
      promptTokenCount: 120,
      cachedContentTokenCount: 100,
      ...(reasoning ? { candidatesTokenCount: 20, thoughtsTokenCount: 10 } : { candidatesTokenCount: 30 }),
    },
  }),
  stream({ text, finish, reasoning }) {
    const event = (data) => sse(data).replaceAll("\n", "\r\n");
    const parts = [
      ...(reasoning ? [{ text: reasoning, thought: true }] : []),
      ...pieces(text).map((t) => ({ text: t })),
    ];
    return {
      body: parts.map((part) => event({ candidates: [{ content: { role: "model", parts: [part] } }] })),
      end: [event(google.whole({ text: "", finish, reasoning }))],
    };
  },
  streamError: (error) => sse(error),
};

const line = (data) => `${JSON.stringify(data)}\n`;

const ollama = {
  matches: (path) => path === "/api/chat",
  contentType: "application/x-ndjson",
  key: chat.key,
  wrongKey: { status: 401, body: { error: "unauthorized" } },
  invalid: (error) => ({ error }),
  endings: { complete: "stop", cut_off: "length" },
  fault: (body) => (body.model ? undefined : "a name is required"),
  read: (body) => ({
    system: roleText(body, "system"),
    prompt: roleText(body, "user"),
    schema: typeof body.format === "object" ? body.format : undefined,
    stream: body.stream !== false,
  }),
  whole: ({ text, finish }) => ({
    message: { role: "assistant", content: text },
    done: true,
    done_reason: finish,
    prompt_eval_count: 120,
    eval_count: 30,
  }),
  stream: ({ text, finish, reasoning }) => ({
    body: [
      ...(reasoning ? [line({ message: { content: "", thinking: reasoning }, done: false })] : []),
      ...pieces(text).map((content) => line({ message: { content }, done: false })),
    ],
    end: [line(ollama.whole({ text: "", finish }))],
  }),
  streamError: line,
};

export const FORMATS = { anthropic, chat, google, ollama };

/** The answer to a GET, in two pages where the provider has pages. */
export function listing(url: URL, headers) {
  if (url.pathname === "/api/version") return { format: ollama, body: { version: "0.33.0" } };
  if (url.pathname === "/api/tags") {
    const models = [
      { name: "small", capabilities: ["completion"] },
      { name: "large", remote_host: "https://ollama.com" },
      { name: "vectors", capabilities: ["embedding"] },
    ];
    return { format: ollama, body: { models } };
  }
  if (url.pathname === "/v1beta/models") {
    const model = (name, method) => ({
      name: `models/${name}`,
      inputTokenLimit: 32000,
      supportedGenerationMethods: [method],
    });
    const first = { models: [model("small", "generateContent"), model("vectors", "embedContent")], nextPageToken: "2" };
    const second = { models: [model("large", "generateContent")] };
    return { format: google, body: url.searchParams.get("pageToken") === "2" ? second : first };
  }
  if (!url.pathname.endsWith("/v1/models")) return undefined;
  if (headers["anthropic-version"]) {
    const id = url.searchParams.get("after_id") === "small" ? "large" : "small";
    const data = [{ id, display_name: `Claude ${id}`, max_input_tokens: 32000 }];
    return { format: anthropic, body: { data, has_more: id === "small", last_id: id } };
  }
  const data = ["small", "text-embedding-3-small", "large"].map((id) => ({ id, context_length: 32000 }));
  return { format: chat, body: { data } };
}
