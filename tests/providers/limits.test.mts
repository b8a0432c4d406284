// What servers list about their models, what their rejections name, and how many calls they take at a time.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { describeModel } from "../../plugin/model/index.ts";
import { AT_ONCE, serve } from "./harness.mts";

async function described(t, provider, name, listings = {}, reply = () => "Hello") {
  const { choice, connection } = await serve(t, provider, reply, { listings });
  return JSON.parse(JSON.stringify(await describeModel({ ...choice, name }, connection)));
}

test("limits and prices are read from each kind of list", async (t) => {
  assert.deepEqual(await described(t, "anthropic", "small"), {
    context: 32000,
    output: 8000,
    pictures: false,
    thinks: true,
  });
  assert.deepEqual(await described(t, "google", "models/large"), { context: 32000, output: 8000 });
  assert.deepEqual(await described(t, "openai", "small"), {});

  const routed = {
    id: "a/b",
    context_length: 1_000_000,
    top_provider: { max_completion_tokens: 64_000 },
    pricing: { prompt: "0.000003", completion: "0.000015" },
    supported_parameters: ["tools"],
    architecture: { input_modalities: ["text", "image"] },
  };
  const list = { "/api/v1/models": { data: [routed, { id: "auto", pricing: { prompt: "-1", completion: "-1" } }] } };
  const limits = { context: 1_000_000, output: 64_000, tools: true, pictures: true, thinks: false };
  assert.deepEqual(await described(t, "openrouter", "a/b:nitro", list), {
    ...limits,
    input_price: 3,
    output_price: 15,
  });
  assert.deepEqual(await described(t, "openrouter", "auto", list), {});

  const tags = {
    "/api/tags": {
      models: [{ name: "m:latest", capabilities: ["completion", "tools"], details: { context_length: 40960 } }],
    },
  };
  assert.deepEqual(await described(t, "ollama", "m", tags), {
    context: 40960,
    tools: true,
    pictures: false,
    thinks: false,
    remote: false,
  });

  const vllm = { "/v1/models": { data: [{ id: "m", max_model_len: 8192 }] } };
  assert.deepEqual(await described(t, "compatible", "m", vllm), { context: 8192 });
  const llamaCpp = { "/props": { default_generation_settings: { n_ctx: 4096 } } };
  assert.deepEqual(await described(t, "compatible", "m", llamaCpp), { context: 4096 });
});

test("LM Studio's context is the one that the model is loaded with, and it is loaded to learn that", async (t) => {
  const model = {
    key: "m",
    max_context_length: 262_144,
    loaded_instances: [],
    capabilities: { vision: true, trained_for_tool_use: false },
  };
  const load = () => (model.loaded_instances.push({ id: "m", config: { context_length: 6000 } }), "Hello");
  const limits = await described(t, "compatible", "m", { "/api/v1/models": { models: [model] } }, load);
  assert.deepEqual(limits, { context: 6000, tools: false, pictures: true });
});

test("a list that is missing or nonsense is no failure", async (t) => {
  assert.equal(await described(t, "anthropic", "unlisted"), null);
  assert.equal(await described(t, "compatible", "m", { "/v1/models": { welcome: true } }), null);
  assert.deepEqual(
    await described(t, "compatible", "m", { "/v1/models": { data: [{ id: "m", context_length: "lots" }] } }),
    {},
  );
});

const NAMED = [
  ["anthropic", "prompt is too long: 208310 tokens > 200000 maximum", { context: 200_000 }],
  ["anthropic", "max_tokens: 32000 > 8192, which is the maximum allowed number of output tokens", { output: 8192 }],
  ["openai", "This model's maximum context length is 16385 tokens. However, you requested 17000.", { context: 16_385 }],
  [
    "openai",
    "max_tokens is too large: 32000. This model supports at most 16384 completion tokens.",
    { output: 16_384 },
  ],
  [
    "google",
    "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).",
    { context: 1_048_576 },
  ],
  [
    "compatible",
    "The number of tokens to keep from the initial prompt is greater than the context length (n_keep: 19812 >= n_ctx: 8192).",
    { context: 8192 },
  ],
  ["compatible", "Invalid max_tokens value, the valid range of max_tokens is [1, 8192]", { output: 8192 }],
];

for (const [provider, message, limits] of NAMED) {
  test(`${provider}: “${message.slice(0, 50)}…” names a limit`, async (t) => {
    const { ask, calls } = await serve(t, provider, [{ status: 400, body: { error: { message } } }]);
    const events = [];
    await assert.rejects(ask({ connection: { onEvent: (event) => events.push(event) } }));
    assert.deepEqual([events, calls.length], [[{ type: "limits", limits }], 1]);
  });
}

test("calls slow down to a rate limit by themselves, and none fails by it", async (t) => {
  let [running, rejected, most] = [0, 0, 0];
  const { ask } = await serve(t, "openai", async () => {
    if (running === 2) return (rejected++, { status: 429, headers: AT_ONCE });
    most = Math.max(most, ++running);
    for (let turn = 0; turn < 100; turn++) await nextTurn();
    running--;
    return "{}";
  });
  const queue = Array.from({ length: 60 });
  await Promise.all(
    Array.from({ length: 16 }, async () => {
      while (queue.length > 0) assert.equal((queue.pop(), await ask()).text, "{}");
    }),
  );
  assert.equal(most, 2);
  assert.ok(rejected < 45, `${rejected} calls were rejected`);
});

test("without a rate limit, calls speed up to as many as are asked for", async (t) => {
  const held = [];
  const { ask } = await serve(t, "openai", async ({ index }) => {
    if (index >= 8) await new Promise((release) => held.push(release) === 16 && held.forEach((one) => one()));
    return "{}";
  });
  const replies = await Promise.all(Array.from({ length: 24 }, () => ask()));
  assert.deepEqual([replies.length, held.length], [24, 16]);
});
