// What each provider is sent, and what comes of a good reply.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { patientFetch } from "../../cli/fetch.mts";
import { listModels } from "../../plugin/model/index.ts";
import { USAGE } from "../support/wire-formats.mts";
import { KEY, PROVIDERS, SCHEMA, failsWith, serve } from "./harness.mts";

const TEXT = '{"pages": ["Çay 🍵", "緑茶"]}\n';
const MESSAGES = [
  { role: "system", content: "Be exact." },
  { role: "user", content: "[1] Tea." },
];
const CHAT = {
  messages: MESSAGES,
  response_format: { type: "json_schema", json_schema: { name: "plan", strict: true, schema: SCHEMA } },
  stream: true,
  stream_options: { include_usage: true },
};

const gist = ({ text, cut_off, input_tokens, output_tokens }) => ({ text, cut_off, input_tokens, output_tokens });

const BODIES = {
  anthropic: {
    max_tokens: 2000,
    system: [{ type: "text", text: "Be exact.", cache_control: { type: "ephemeral" } }],
    messages: [{ role: "user", content: [{ type: "text", text: "[1] Tea." }] }],
    output_config: { format: { type: "json_schema", schema: SCHEMA } },
    stream: true,
  },
  openai: {
    ...CHAT,
    messages: [
      { role: "system", content: [{ type: "text", text: "Be exact.", prompt_cache_breakpoint: { mode: "explicit" } }] },
      MESSAGES[1],
    ],
    max_completion_tokens: 2000,
    store: false,
    prompt_cache_key: "catena-plan",
    prompt_cache_options: { mode: "explicit" },
  },
  openrouter: {
    ...CHAT,
    max_tokens: 2000,
    provider: { require_parameters: true },
    plugins: [{ id: "context-compression", enabled: false }],
  },
  compatible: { ...CHAT, max_tokens: 2000 },
  google: {
    systemInstruction: { parts: [{ text: "Be exact." }] },
    contents: [{ role: "user", parts: [{ text: "[1] Tea." }] }],
    generationConfig: { maxOutputTokens: 2000, responseMimeType: "application/json", responseJsonSchema: SCHEMA },
  },
  ollama: {
    messages: MESSAGES,
    format: SCHEMA,
    stream: true,
    truncate: false,
    shift: false,
    options: { num_ctx: 64_000, num_predict: 2000 },
  },
};

for (const provider of PROVIDERS) {
  describe(provider, () => {
    test("is sent exactly the documented request", async (t) => {
      const { ask, calls, choice } = await serve(t, provider, [TEXT]);
      await ask();
      const { model = /models\/(.*):/.exec(calls[0].url)[1], ...body } = calls[0].body;
      assert.equal(model, choice.name);
      assert.deepEqual(body, BODIES[provider]);
      assert.ok(!calls[0].url.includes(KEY));
    });

    for (const [name, transport] of Object.entries({ "the CLI's fetch": patientFetch, "the platform's": fetch })) {
      test(`streams a reply split inside characters, without its reasoning, through ${name}`, async (t) => {
        const { ask } = await serve(t, provider, [{ text: TEXT, reasoning: "Hmm.", trickle: true }]);
        let streamed = "";
        const reply = await ask({ connection: { fetch: transport, onText: (delta) => (streamed += delta) } });
        assert.deepEqual(gist(reply), { text: TEXT, cut_off: false, ...USAGE });
        assert.equal(streamed, TEXT);
      });
    }

    test("takes a reply in one piece without asking again", async (t) => {
      const { ask, calls } = await serve(t, provider, [{ text: TEXT, whole: true }]);
      assert.deepEqual(gist(await ask()), { text: TEXT, cut_off: false, ...USAGE });
      assert.equal(calls.length, 1);
    });

    test("asks for plain text where there is no schema", async (t) => {
      const { ask, calls } = await serve(t, provider, ["<think>Hmm.</think>Tea."]);
      assert.equal((await ask({ schema: null })).text, "<think>Hmm.</think>Tea.");
      assert.doesNotMatch(JSON.stringify(calls[0].body), /json|format/i);
    });

    test("says that a reply was cut off", async (t) => {
      const { ask } = await serve(t, provider, [{ text: '{"pag', ending: "cut_off" }]);
      assert.deepEqual(gist(await ask()), { text: '{"pag', cut_off: true, ...USAGE });
    });

    test("lists every chat model and no other", async (t) => {
      const { choice, connection } = await serve(t, provider, []);
      const models = await listModels({ ...choice, name: "" }, connection);
      assert.deepEqual(models.map(({ name }) => name).sort(), ["large", "small"]);
      assert.equal(models[0].context, provider === "ollama" ? undefined : 32000);
      await failsWith(listModels(choice, { ...connection, key: "wrong" }), "auth");
    });
  });
}

test("Anthropic gets the header that lets a browser call, and no forced tool on a current model", async (t) => {
  const { ask, calls } = await serve(t, "anthropic", [TEXT]);
  for (const name of ["claude-opus-5-6", "claude-haiku-5-5", "claude-fable-5-2"]) await ask({ model: { name } });
  for (const { headers, body } of calls) {
    assert.equal(headers["anthropic-dangerous-direct-browser-access"], "true");
    assert.equal(headers["anthropic-beta"], undefined);
    assert.deepEqual(body, { model: body.model, ...BODIES.anthropic });
  }
});

test("an Anthropic model behind OpenRouter is asked to cache the system prompt", async (t) => {
  const { ask, calls } = await serve(t, "openrouter", [TEXT]);
  await ask({ model: { name: "anthropic/claude-sonnet-5-6" } });
  assert.deepEqual(calls[0].body.messages[0].content, BODIES.anthropic.system);
});

test("Google's unfinished reply is continued and joined", async (t) => {
  const { ask, calls } = await serve(t, "google", [{ text: "Green ", ending: "CONTINUATION" }, "tea."]);
  assert.equal((await ask()).text, "Green tea.");
  assert.equal(calls[1].body.continuationToken, "go-on");
});

test("Ollama's cloud models are marked, and GPT-OSS gets a level of thinking", async (t) => {
  const { ask, calls, choice, connection } = await serve(t, "ollama", [TEXT]);
  assert.match((await listModels(choice, connection))[1].label, /cloud/);
  await ask({ model: { name: "gpt-oss:20b" }, effort: "low" });
  assert.equal(calls[0].body.think, "low");
});

test("a server that takes no key is sent no credentials", async (t) => {
  for (const provider of ["ollama", "compatible"]) {
    const { ask, calls } = await serve(t, provider, [TEXT], { key: undefined });
    await ask({ connection: { key: undefined } });
    assert.equal(calls[0].headers.authorization, undefined);
  }
});

test("a base URL works as people paste it", async (t) => {
  const pasted = [
    ["anthropic", "/v1/", "/v1/messages"],
    ["anthropic", "/v1/messages", "/v1/messages"],
    ["openai", "", "/v1/chat/completions"],
    ["ollama", "/v1", "/api/chat"],
    ["ollama", "/api/ ", "/api/chat"],
    ["compatible", "/v1/chat/completions", "/v1/chat/completions"],
    ["compatible", "/openai?api-version=1", "/openai/chat/completions?api-version=1"],
  ];
  for (const [provider, path, expected] of pasted) {
    const { ask, calls, url } = await serve(t, provider, [TEXT]);
    await ask({ model: { base_url: new URL(url()).origin + path }, connection: { key: ` ${KEY}\n` } });
    assert.equal(calls[0].url, expected);
  }
});
