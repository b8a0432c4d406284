// Each provider's wire format as its documentation gives it: what a request must hold, and how a reply is framed.
// Written apart from plugin/model and the SDK, so that the two can disagree.

const sse = (data, event?) => `${event ? `event: ${event}\n` : ""}data: ${JSON.stringify(data)}\n\n`;
const textOf = (content) => (typeof content === "string" ? content : (content ?? []).map((p) => p.text).join(""));
const roleText = (body, role) => textOf(body.messages.find((message) => message.role === role)?.content);
const pieces = (text) => text.match(/[^]{1,200}/gu) ?? [];
/** A tool choice that forces a call. Current models reject one. */
const forcesTool = ({ tool_choice: choice }) => choice && !["none", "auto"].includes(choice.type ?? choice);
const firstOf = (object, fields) => fields.find((field) => field in object);

/** Every reply reports 120 tokens in, 100 of them cached, and 30 out, 10 of them reasoning where there is any. */
export const USAGE = { input_tokens: 120, output_tokens: 30 };

/** What a provider signs its reasoning with, and wants back. */
export const SIGNATURE = "c2lnbmVk";

/** A call's arguments as a stream sends them. */
const halves = (value) => [JSON.stringify(value).slice(0, 5), JSON.stringify(value).slice(5)];
const toolResults = (body) => body.messages.filter(({ role }) => role === "tool").map(({ content }) => content);
const toolNames = (body) => (body.tools ?? []).map((tool) => tool.function.name);

const anthropic = {
  matches: (path) => path.endsWith("/v1/messages"),
  key: (headers) => headers["x-api-key"] ?? headers.authorization?.replace(/^Bearer /, ""),
  wrongKey: { status: 401, body: { type: "error", error: { type: "authentication_error", message: "invalid key" } } },
  invalid: (message) => ({ type: "error", error: { type: "invalid_request_error", message } }),
  endings: { complete: "end_turn", calls: "tool_use", cut_off: "max_tokens", refusal: "refusal" },
  fault(body, headers) {
    if (!headers["anthropic-version"]) return "anthropic-version is required";
    if (!body.max_tokens) return "max_tokens is required";
    if (body.messages.at(-1).role === "assistant") return "prefill is not supported";
    if (forcesTool(body)) return "tool_choice";
    if (body.thinking && body.thinking.type !== "adaptive") return "thinking";
    return firstOf(body, ["temperature", "top_p", "top_k"]);
  },
  read: (body) => ({
    system: textOf(body.system),
    prompt: roleText(body, "user"),
    schema: body.output_config?.format?.schema,
    tools: (body.tools ?? []).map(({ name }) => name),
    results: body.messages
      .flatMap(({ content }) => content)
      .filter(({ type }) => type === "tool_result")
      .map(({ content }) => textOf(content)),
    stream: body.stream === true,
  }),
  whole: ({ text, finish, calls = [] }) => ({
    type: "message",
    id: "msg_1",
    role: "assistant",
    content: [
      { type: "text", text },
      ...calls.map(({ id, name, arguments: input }) => ({ type: "tool_use", id, name, input })),
    ],
    stop_reason: finish,
    usage: { input_tokens: 15, cache_creation_input_tokens: 5, cache_read_input_tokens: 100, output_tokens: 30 },
  }),
  stream({ text, finish, reasoning, calls }) {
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
          ? block(0, { type: "thinking", thinking: "" }, [
              { type: "thinking_delta", thinking: reasoning },
              { type: "signature_delta", signature: SIGNATURE },
            ])
          : []),
        ...block(reasoning ? 1 : 0, { type: "text", text: "" }, deltas),
        ...calls.flatMap(({ id, name, arguments: input }, index) =>
          block(
            index + (reasoning ? 2 : 1),
            { type: "tool_use", id, name, input: {} },
            halves(input).map((partial_json) => ({ type: "input_json_delta", partial_json })),
          ),
        ),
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
  endings: { complete: "stop", calls: "tool_calls", cut_off: "length", refusal: "refusal" },
  fault(body) {
    const format = body.response_format;
    if (format?.type === "json_object" && !JSON.stringify(body.messages).includes("JSON")) return "no mention of it";
    if (format?.type === "json_schema" && !/^[\w-]{1,64}$/.test(format.json_schema.name)) return "bad name";
    if (body.stream_options && !body.stream) return "options without their feature";
    if (forcesTool(body)) return "tool_choice";
    if (body.tools?.length === 0) return "an empty list";
    return firstOf(body, ["temperature", "top_p", "n", "stop"]);
  },
  read: (body) => ({
    system: roleText(body, "system"),
    prompt: roleText(body, "user"),
    schema: body.response_format?.json_schema?.schema,
    tools: toolNames(body),
    results: toolResults(body),
    stream: body.stream === true,
  }),
  whole({ text, finish, reasoning, calls }) {
    const refused = finish === "refusal";
    const message = {
      role: "assistant",
      content: refused ? null : text,
      refusal: refused ? "Not this." : null,
      reasoning_content: reasoning,
      tool_calls: calls.map(({ id, name, arguments: given }) => ({
        id,
        type: "function",
        function: { name, arguments: JSON.stringify(given) },
      })),
    };
    return { choices: [{ index: 0, message, finish_reason: refused ? "stop" : finish }], usage: chatUsage(reasoning) };
  },
  stream({ text, finish, reasoning, calls }, body) {
    const refused = finish === "refusal";
    const chunk = (delta, reason = null) => sse({ choices: [{ index: 0, delta, finish_reason: reason }] });
    const deltas = refused ? [{ refusal: "Not " }, { refusal: "this." }] : pieces(text).map((content) => ({ content }));
    const detail = (rest) => ({ reasoning_details: [{ type: "reasoning.text", index: 0, ...rest }] });
    if (reasoning)
      deltas.unshift(
        { reasoning_content: reasoning, ...detail({ text: reasoning }) },
        detail({ signature: SIGNATURE }),
      );
    for (const [index, { id, name, arguments: given }] of calls.entries()) {
      const [first, second] = halves(given);
      deltas.push({ tool_calls: [{ index, id, type: "function", function: { name, arguments: first } }] });
      deltas.push({ tool_calls: [{ index, function: { arguments: second } }] });
    }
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
    tools: (body.tools?.[0].functionDeclarations ?? []).map(({ name }) => name),
    results: body.contents
      .flatMap(({ parts }) => parts)
      .flatMap((part) => part.functionResponse?.response.content ?? []),
    stream: url.endsWith(":streamGenerateContent?alt=sse"),
  }),
  whole: ({ text, finish, reasoning, calls = [] }) => ({
    candidates: [
      {
        content: {
          role: "model",
          parts: [
            { text },
            ...calls.map(({ name, arguments: args }, index) => ({
              functionCall: { name, args },
              thoughtSignature: index === 0 ? SIGNATURE : undefined,
            })),
          ],
        },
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
  stream({ text, finish, reasoning, calls }) {
    const event = (data) => sse(data).replaceAll("\n", "\r\n");
    const parts = [
      ...(reasoning ? [{ text: reasoning, thought: true }] : []),
      ...pieces(text).map((t) => ({ text: t })),
    ];
    return {
      body: parts.map((part) => event({ candidates: [{ content: { role: "model", parts: [part] } }] })),
      end: [event(google.whole({ text: "", finish, reasoning, calls }))],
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
    tools: toolNames(body),
    results: toolResults(body),
    stream: body.stream !== false,
  }),
  whole: ({ text, finish, calls }) => ({
    message: {
      role: "assistant",
      content: text,
      tool_calls: calls.map(({ name, arguments: given }) => ({ function: { name, arguments: given } })),
    },
    done: true,
    done_reason: finish,
    prompt_eval_count: 120,
    eval_count: 30,
  }),
  stream: ({ text, finish, reasoning, calls }) => ({
    body: [
      ...(reasoning ? [line({ message: { content: "", thinking: reasoning }, done: false })] : []),
      ...pieces(text).map((content) => line({ message: { content }, done: false })),
    ],
    end: [line(ollama.whole({ text: "", finish, calls }))],
  }),
  streamError: line,
};

/** OpenAI's Responses API. */
const responses = {
  key: chat.key,
  wrongKey: chat.wrongKey,
  invalid: chat.invalid,
  streamError: chat.streamError,
  matches: (path) => path.endsWith("/responses"),
  endings: { complete: "completed", cut_off: "max_output_tokens", refusal: "refusal" },
  fault: (body) => (forcesTool(body) ? "tool_choice" : firstOf(body, ["temperature", "messages", "max_tokens"])),
  read(body) {
    const said = (...roles) =>
      body.input.filter(({ role }) => roles.includes(role)).map(({ content }) => textOf(content));
    // Codex may define its tools in the input.
    const tools = [body, ...body.input].flatMap((holder) => holder.tools ?? []);
    return {
      system: [body.instructions ?? [], said("system", "developer")].flat().join("\n"),
      prompt: said("user").join("\n"),
      schema: body.text?.format?.schema,
      tools: tools.map(({ name, type }) => name ?? type),
      results: body.input.filter(({ type }) => type === "function_call_output").map(({ output }) => output),
      stream: body.stream === true,
    };
  },
  whole({ text, finish, reasoning, calls }) {
    const isCutOff = finish === "max_output_tokens";
    const part =
      finish === "refusal" ? { type: "refusal", refusal: "Not this." } : { type: "output_text", text, annotations: [] };
    return {
      id: "resp_1",
      created_at: 0,
      model: "m",
      status: isCutOff ? "incomplete" : "completed",
      incomplete_details: isCutOff ? { reason: finish } : null,
      output: [
        ...(reasoning ? [{ type: "reasoning", id: "rs_1", summary: [], encrypted_content: SIGNATURE }] : []),
        { type: "message", id: "msg_1", role: "assistant", content: [part] },
        ...calls.map(({ id, name, arguments: given }) => ({
          type: "function_call",
          id: `fc_${id}`,
          call_id: id,
          name,
          arguments: JSON.stringify(given),
          status: "completed",
        })),
      ],
      usage: {
        input_tokens: 120,
        input_tokens_details: { cached_tokens: 100, cache_write_tokens: 5 },
        output_tokens: 30,
        output_tokens_details: { reasoning_tokens: reasoning ? 10 : 0 },
        total_tokens: 150,
      },
    };
  },
  stream(content) {
    const event = (type, rest) => sse({ type: `response.${type}`, ...rest }, `response.${type}`);
    const response = responses.whole(content);
    const items = response.output.flatMap((item, output_index) => [
      event("output_item.added", { output_index, item: { ...item, content: [] } }),
      ...pieces(item.content?.[0].text ?? "").map((delta) =>
        event("output_text.delta", { item_id: item.id, output_index, delta }),
      ),
      event("output_item.done", { output_index, item }),
    ]);
    return {
      body: [event("created", { response: { ...response, status: "in_progress", output: [], usage: null } }), ...items],
      end: [event(response.status, { response })],
    };
  },
};

export const FORMATS = { anthropic, chat, google, ollama, responses };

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
      outputTokenLimit: 8000,
      supportedGenerationMethods: [method],
    });
    const first = { models: [model("small", "generateContent"), model("vectors", "embedContent")], nextPageToken: "2" };
    const second = { models: [model("large", "generateContent")] };
    return { format: google, body: url.searchParams.get("pageToken") === "2" ? second : first };
  }
  if (url.pathname === "/v1/models/small") {
    const capabilities = { image_input: { supported: false }, effort: { supported: true } };
    return { format: anthropic, body: { id: "small", max_input_tokens: 32000, max_tokens: 8000, capabilities } };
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
