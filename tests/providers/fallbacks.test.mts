// Waiting as the server asks, and finding another way when it rejects the first.
import assert from "node:assert/strict";
import { test } from "node:test";
import { FORMATS } from "../support/wire-formats.mts";
import { PROVIDERS, SCHEMA, failsWith, serve } from "./harness.mts";

const rejected = (message, param?) => ({ status: 400, body: { error: { message, param } } });
const formatsOf = (calls) => calls.map(({ body }) => body.response_format?.type);
const blocked = () => Promise.reject(new TypeError("Failed to fetch"));

/** Like Obsidian's `requestUrl`: it answers only once the reply is complete, and cannot be aborted. */
async function buffered(url, { method, headers, body }) {
  const response = await fetch(url, { method, headers, body });
  return new Response(await response.arrayBuffer(), response);
}

test("a retry waits for as long as the server asks, wherever it says so", async (t) => {
  const inBody = { error: { code: 429, message: "Quota", details: [{ retryDelay: "0.15s" }] } };
  const limits = [
    ["openai", { headers: { "retry-after-ms": "150", "retry-after": "600" } }],
    ["anthropic", { headers: { "retry-after": "0.15" } }],
    ["google", { body: inBody }],
  ];
  for (const [provider, limit] of limits) {
    const times = [];
    const { ask } = await serve(t, provider, () => (times.push(Date.now()) === 1 ? { status: 429, ...limit } : "{}"));
    const told = [];
    await ask({ connection: { onRetry: (message) => told.push(message) } });
    assert.ok(times[1] - times[0] >= 145);
    assert.match(told.join(), /limiting the rate of calls\. Trying again in 1 s\.$/);
  }
});

test("a wait of an hour is reported instead of waited for", async (t) => {
  const headers = { "retry-after": new Date(Date.now() + 3_600_000).toUTCString() };
  const { ask } = await serve(t, "openai", [{ status: 429, headers }]);
  await failsWith(ask(), "rate_limit", /in 60 min/);
});

test("x-should-retry overrules the status", async (t) => {
  const should = (status, retry) => ({ status, headers: { "x-should-retry": retry, "retry-after": "0" } });
  const { ask, calls } = await serve(t, "anthropic", [should(400, "true"), should(500, "false"), "{}"]);
  await failsWith(ask(), "provider");
  assert.equal(calls.length, 2);
});

test("cancelling ends a wait", async (t) => {
  const { ask, calls } = await serve(t, "openai", [{ status: 429, headers: { "retry-after": "100" } }]);
  const controller = new AbortController();
  const onRetry = () => setTimeout(() => controller.abort());
  await failsWith(ask({ connection: { signal: controller.signal, onRetry } }), "cancelled");
  assert.equal(calls.length, 1);
});

test("a server without schemas gets JSON mode and the schema in words, from then on", async (t) => {
  const { ask, calls } = await serve(t, "compatible", ({ schema }) =>
    schema ? rejected("This response_format type is unavailable now") : "{}",
  );
  await ask();
  await ask();
  assert.deepEqual(formatsOf(calls), ["json_schema", "json_object", "json_object"]);
  assert.ok(calls[2].system.startsWith("Be exact.") && calls[2].system.endsWith(JSON.stringify(SCHEMA)));
});

test("every provider falls back to plain text", async (t) => {
  for (const provider of PROVIDERS) {
    const { ask, calls } = await serve(t, provider, ({ body }) => {
      const constrained = body.response_format ?? body.output_config ?? body.format;
      const refusal = { status: 400, body: (FORMATS[provider] ?? FORMATS.chat).invalid("JSON mode is not enabled") };
      return (constrained ?? body.generationConfig?.responseMimeType) ? refusal : "{}";
    });
    assert.equal((await ask()).text, "{}");
    assert.equal(calls.length, provider === "anthropic" ? 2 : 3);
  }
});

test("OpenRouter is asked more plainly when no route takes a schema", async (t) => {
  const message = "No endpoints found that can handle the requested parameters.";
  const { ask, calls } = await serve(t, "openrouter", [{ status: 404, body: { error: { message } } }, "{}"]);
  await ask();
  assert.deepEqual(formatsOf(calls), ["json_schema", "json_object"]);
});

test("a failure that no fallback cures does not cost later calls their schema", async (t) => {
  const { ask, calls } = await serve(t, "compatible", ({ index }) => (index < 3 ? rejected("No.") : "{}"));
  await failsWith(ask(), "provider", /No\./);
  await ask();
  assert.deepEqual(formatsOf(calls), ["json_schema", "json_object", undefined, "json_schema"]);
});

test("a rejected field is dropped or renamed, and the schema stays", async (t) => {
  const { ask, calls } = await serve(t, "compatible", ({ body }) => {
    if (body.stream_options) return rejected("Unknown field", "stream_options");
    return body.max_tokens ? rejected("Use 'max_completion_tokens' instead.", "max_tokens") : "{}";
  });
  await ask();
  assert.equal(calls.length, 3);
  assert.equal(calls[2].body.max_completion_tokens, 2000);
  assert.deepEqual(calls[2].schema, SCHEMA);
});

test("a model that may not stream is called without", async (t) => {
  const { ask, calls } = await serve(t, "openai", ({ stream }) =>
    stream ? rejected("Your organization must be verified to stream this model.", "stream") : "Whole.",
  );
  assert.equal((await ask()).text, "Whole.");
  await ask();
  assert.deepEqual(
    calls.map(({ stream }) => stream),
    [true, false, false],
  );
});

test("where CORS blocks, every provider is reached through the fallback, at once from then on", async (t) => {
  for (const provider of PROVIDERS) {
    const { ask } = await serve(t, provider, ["Whole."]);
    const connection = { fetch: t.mock.fn(blocked), fallbackFetch: buffered };
    assert.equal((await ask({ connection })).text, "Whole.");
    assert.equal((await ask({ connection })).text, "Whole.");
    assert.equal(connection.fetch.mock.callCount(), 1);
  }
});

test("an error that lacks CORS headers is read through the fallback", async (t) => {
  const { ask } = await serve(t, "openai", ["{}"]);
  await failsWith(ask({ connection: { key: "wrong", fetch: blocked, fallbackFetch: buffered } }), "auth");
});

test("Anthropic's refusal of browsers is not taken for a wrong key", async (t) => {
  const body = { type: "error", error: { type: "authentication_error", message: "CORS requests are not allowed" } };
  const { ask } = await serve(t, "anthropic", [{ status: 401, body }, "Whole."]);
  assert.equal((await ask({ connection: { fetch, fallbackFetch: buffered } })).text, "Whole.");
});

test("a call through the fallback can be cancelled, although the fallback cannot", async (t) => {
  const controller = new AbortController();
  const { ask } = await serve(t, "ollama", () => (controller.abort(), { mishap: "hang" }));
  await failsWith(
    ask({ connection: { fetch: blocked, fallbackFetch: buffered, signal: controller.signal } }),
    "cancelled",
  );
});

test("a server that stays silent is given up on", async (t) => {
  const { ask } = await serve(t, "openai", []);
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const silent = () => new Promise(() => setImmediate(() => t.mock.timers.tick(600_000)));
  await failsWith(ask({ connection: { fetch: silent } }), "unreachable", /sent nothing for 10 min/);
});
