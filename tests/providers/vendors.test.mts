// Each vendor's own demands, and thinking, on replies as the vendors or their users have published them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { listModels } from "../../plugin/model/index.ts";
import { PROVIDERS, failsWith, serve } from "./harness.mts";

const rejected = (message, rest = {}) => ({ status: 400, body: { error: { message, ...rest } } });

const EFFORT = {
  anthropic: [(body) => body.output_config.effort, "This model does not support the effort parameter."],
  openai: [
    (body) => body.reasoning_effort,
    "Unsupported parameter: 'reasoning_effort' is not supported with this model.",
  ],
  google: [
    (body) => body.generationConfig.thinkingConfig?.thinkingLevel,
    "Thinking level is not supported for this model.",
  ],
  openrouter: [
    (body) => body.reasoning?.effort,
    "No endpoints found that can handle the requested parameters: reasoning",
  ],
  ollama: [(body) => body.think, '"m" does not support thinking'],
  compatible: [(body) => body.reasoning_effort, "Bad request"],
};

for (const provider of PROVIDERS) {
  test(`${provider} is told how much to think, until it rejects that`, async (t) => {
    const [effortIn, complaint] = EFFORT[provider];
    const { ask, calls } = await serve(t, provider, ({ body }) => (effortIn(body) ? rejected(complaint) : "{}"));
    await ask({ effort: "medium" });
    await ask({ effort: "medium" });
    assert.deepEqual(
      calls.map(({ body }) => effortIn(body)),
      ["medium", undefined, undefined],
    );
    assert.ok(calls.every(({ schema }) => schema));
  });

  test(`${provider}: a reply that was all thinking says so`, async (t) => {
    const { ask } = await serve(t, provider, [{ reasoning: "Hmm.", ending: "cut_off" }]);
    const { text, cut_off, reasoning_tokens } = await ask();
    assert.deepEqual([text, cut_off, reasoning_tokens > 0], ["", true, true]);
  });

  test(`${provider}: an attempt that broke off is reported as paid for, and a rejected one is not`, async (t) => {
    const busy = { status: 503, headers: { "retry-after": "0" } };
    const { ask } = await serve(t, provider, [busy, { text: "Half a rep", mishap: "end" }, "Whole."]);
    const events = [];
    await ask({ connection: { onEvent: (event) => events.push(event) } });
    assert.deepEqual(
      events.map(({ type, text }) => text ?? type),
      ["Half a rep", "lost", "Whole."],
    );
    assert.ok(events[1].output_tokens > 0);
  });
}

test("at low effort, Ollama's thinking is off", async (t) => {
  const { ask, calls } = await serve(t, "ollama", ["{}"]);
  await ask({ effort: "low" });
  assert.equal(calls[0].body.think, false);
});

test("Anthropic gets the workspace if there is one, and a key that needs one says where it goes", async (t) => {
  const message =
    "anthropic-workspace-id is required when authenticating with an identity-linked API key; send the id of the workspace this request acts in.";
  const { ask, calls, choice, connection } = await serve(t, "anthropic", ({ headers }) =>
    headers["anthropic-workspace-id"] ? "{}" : rejected(message),
  );
  await failsWith(ask({ model: { workspace: " " } }), "settings", /workspace ID.*plugin's settings/);
  await failsWith(ask({ connection: { isCommandLine: true } }), "settings", /ANTHROPIC_WORKSPACE_ID/);
  await ask({ model: { workspace: "wrkspc_01" } });
  assert.deepEqual(
    calls.map(({ headers }) => headers["anthropic-workspace-id"]),
    [undefined, undefined, "wrkspc_01"],
  );
  const fetch = t.mock.fn(connection.fetch);
  await listModels({ ...choice, workspace: "wrkspc_01" }, { ...connection, fetch });
  assert.equal(fetch.mock.calls[0].arguments[1].headers["anthropic-workspace-id"], "wrkspc_01");
});

test("an OpenAI model that rejects explicit caching is asked without it, and cache writes are counted", async (t) => {
  const usage = { prompt_tokens: 2000, completion_tokens: 5, prompt_tokens_details: { cache_write_tokens: 1500 } };
  const reply = { choices: [{ message: { content: "{}" }, finish_reason: "stop" }], usage };
  const { ask, calls } = await serve(t, "openai", ({ body }) =>
    body.prompt_cache_options
      ? rejected("prompt_cache_options is not supported on this model")
      : { status: 200, body: reply },
  );
  assert.equal((await ask()).cache_write_tokens, 1500);
  assert.doesNotMatch(JSON.stringify(calls[1].body), /prompt_cache_(options|breakpoint)/);
});

test("LM Studio's JSON is taken from its reasoning only where that is all of it", async (t) => {
  const replies = [
    { reasoning: '{"pages": []}' },
    { reasoning: '{"pages": []}', whole: true },
    { reasoning: 'Maybe {"pages": []}?' },
  ];
  const { ask } = await serve(t, "compatible", replies);
  assert.deepEqual(
    [(await ask()).text, (await ask()).text, (await ask()).text],
    ['{"pages": []}', '{"pages": []}', ""],
  );
});

test("OpenRouter's failure is told by the cause that it passes on", async (t) => {
  const metadata = { raw: '{"message":"messages: at least one message is required"}', provider_name: "Amazon Bedrock" };
  const { ask } = await serve(t, "openrouter", [rejected("Provider returned error", { code: 400, metadata })]);
  await failsWith(ask(), "provider", /\(messages: at least one message is required\)/);
});
