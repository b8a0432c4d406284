// Conversations with tool calls, in every wire format.
import assert from "node:assert/strict";
import { test } from "node:test";
import { SIGNATURE } from "../support/wire-formats.mts";
import { PROVIDERS, failsWith, serve } from "./harness.mts";

const parameters = {
  type: "object",
  properties: { query: { type: "string" }, limit: { type: "integer" } },
  required: ["query"],
};
const CHAT = { schema: null, tools: [{ name: "search", description: "Finds notes.", parameters }] };
const CALLS = ["green tea", "black tea"].map((query) => ({ name: "search", arguments: { query } }));
const USE_RESPONSES = {
  status: 400,
  body: {
    error: {
      message:
        "Function tools with reasoning_effort are not supported for gpt-5.6-terra in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.",
      param: "reasoning_effort",
    },
  },
};

function followUp({ text, calls, replay }) {
  const results = calls.map(({ id, name }, index) => ({ role: "tool", id, name, text: `Result ${index}` }));
  // The core hands them back through JSON.
  return JSON.parse(JSON.stringify([{ role: "assistant", text, calls, replay }, ...results]));
}

for (const format of [...PROVIDERS, "responses"]) {
  for (const whole of [false, true]) {
    test(`${format}: calls and their results go round, ${whole ? "in one piece" : "streamed"}`, async (t) => {
      const { ask, calls } = await serve(t, format === "responses" ? "openai" : format, ({ url, results }) => {
        if (format === "responses" && !url.endsWith("/responses")) return USE_RESPONSES;
        return results.length > 0 ? { text: "Sencha.", whole } : { reasoning: "Hmm.", calls: CALLS, whole };
      });
      const first = await ask({
        ...CHAT,
        effort: "low",
        model: format === "responses" ? { name: `gpt-6-${whole}` } : {},
      });
      assert.deepEqual(
        first.calls.map(({ name, arguments: given }) => ({ name, arguments: given })),
        CALLS,
      );
      assert.equal(new Set(first.calls.map(({ id }) => id)).size, 2);
      assert.deepEqual(calls.at(-1).tools, ["search"]);
      assert.doesNotMatch(JSON.stringify(calls.at(-1).body.tools), /"strict":true/);

      const events = [];
      const connection = { onEvent: (event) => events.push(event) };
      const model = format === "responses" ? { name: `gpt-6-${whole}` } : {};
      const second = await ask({
        ...CHAT,
        effort: "low",
        model,
        messages: followUp(first),
        must_answer: true,
        connection,
      });
      assert.deepEqual([second.text, second.calls], ["Sencha.", undefined]);
      assert.deepEqual(events, [{ type: "text", text: "Sencha." }]);
      const { results, body, tools } = calls.at(-1);
      assert.deepEqual(results, ["Result 0", "Result 1"]);
      if (format === "ollama") return assert.deepEqual(tools, []);
      assert.match(JSON.stringify(body.tool_choice ?? body.toolConfig), /none/i);
      if (!whole) assert.ok(JSON.stringify(body).includes(SIGNATURE), "The signed reasoning is sent back.");
    });
  }

  if (format === "responses") continue;
  test(`${format}: a turn that was stored without its reasoning can be sent again`, async (t) => {
    const { ask, calls } = await serve(t, format, ["Sencha."]);
    const earlier = followUp({ text: "Looking.", calls: [{ id: "a", name: "search", arguments: "not an object" }] });
    const messages = [...earlier, { role: "assistant", text: "Green.", calls: [] }, { role: "user", text: "Which?" }];
    await ask({ ...CHAT, messages });
    assert.deepEqual(calls[0].results, ["Result 0"]);
    assert.match(JSON.stringify(calls[0].body), /Looking\..*Result 0.*Green\..*Which\?/);
  });
}

test("a server that takes no tools says so to the core, and is not asked in other ways", async (t) => {
  const rejections = [
    ["ollama", 400, { error: "registry.ollama.ai/library/gemma3:latest does not support tools" }],
    [
      "compatible",
      400,
      { message: '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set' },
    ],
    ["openrouter", 404, { error: { message: "No endpoints found that support tool use." } }],
  ];
  for (const [provider, status, body] of rejections) {
    const { ask, calls } = await serve(t, provider, [{ status, body }]);
    const events = [];
    await assert.rejects(ask({ ...CHAT, effort: "low", connection: { onEvent: (event) => events.push(event) } }));
    assert.deepEqual([events, calls.length], [[{ type: "limits", limits: { tools: false } }], 1]);
  }
});

test("a model that works only through the Responses API is reached there, with its endings read", async (t) => {
  const message = "This model is only supported in v1/responses and not in v1/chat/completions.";
  const replies = ["{}", { text: "{", ending: "cut_off" }, { ending: "refusal" }, { text: "{", mishap: "end" }, "{}"];
  const { ask, calls } = await serve(t, "openai", ({ url }) =>
    url.endsWith("/responses") ? replies.shift() : { status: 404, body: { error: { message, param: "model" } } },
  );
  const reply = await ask({ effort: "low" });
  assert.deepEqual([reply.text, reply.input_tokens, reply.cache_write_tokens], ["{}", 120, 5]);
  const { store, reasoning, max_output_tokens, prompt_cache_options } = calls[1].body;
  assert.deepEqual(
    [store, reasoning, max_output_tokens, prompt_cache_options],
    [false, { effort: "low" }, 2000, { mode: "explicit" }],
  );
  assert.deepEqual([calls[1].system, calls[1].schema.required], ["Be exact.", ["pages"]]);
  assert.equal((await ask({ effort: "low" })).cut_off, true);
  await failsWith(ask({ effort: "low" }), "refusal", /Not this/);
  assert.equal((await ask({ effort: "low" })).text, "{}");
  assert.equal(calls.filter(({ url }) => url.endsWith("/completions")).length, 1);
});
