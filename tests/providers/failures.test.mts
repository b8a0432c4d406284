// Every failure gets its code, a message with a next step, and only as many tries as it deserves.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { describeModel } from "../../plugin/model/index.ts";
import { AT_ONCE, KEY, PROVIDERS, failsWith, serve } from "./harness.mts";

const claude = (type, message, details?) => ({ type: "error", error: { type, message, details } });
const error = (message, rest = {}) => ({ error: { message, ...rest } });
const spendLimit = claude("rate_limit_error", "Limit", { error_code: "enforced_spend_limit_reached" });
const daily = error("Quota", { details: [{ violations: [{ quotaId: "GenerateRequestsPerDayPerProject" }] }] });
const notFree = error(
  "You exceeded your current quota. Quota exceeded for metric: generativelanguage.googleapis.com/generate_content_free_tier_requests, limit: 0, model: x",
  { status: "RESOURCE_EXHAUSTED", details: [{ retryDelay: "0s" }] },
);

// Provider, status, body, the code that it means, and the calls that it takes.
const REJECTIONS = [
  ["anthropic", 402, claude("billing_error", "Pay"), "credit", 1],
  ["anthropic", 400, claude("invalid_request_error", "Your credit balance is too low"), "credit", 1],
  ["anthropic", 429, spendLimit, "credit", 1],
  ["anthropic", 429, claude("rate_limit_error", "Slow down"), "rate_limit", 6],
  ["anthropic", 403, claude("permission_error", "No"), "auth", 1],
  ["anthropic", 404, claude("not_found_error", "model: claude-x"), "unknown_model", 1],
  ["anthropic", 400, claude("invalid_request_error", "prompt is too long: 9 > 8"), "context_overflow", 1],
  ["anthropic", 413, claude("request_too_large", "Too large"), "context_overflow", 1],
  ["anthropic", 529, claude("overloaded_error", "Overloaded"), "provider", 4],
  ["openai", 401, error(`Incorrect API key provided: ${KEY}`), "auth", 1],
  ["openai", 429, error("Quota", { type: "insufficient_quota" }), "credit", 1],
  ["openai", 429, error("None left", { code: "credit_balance_exhausted" }), "credit", 1],
  ["openai", 429, error("Limit", { code: "project_spend_limit_exceeded" }), "credit", 1],
  ["openai", 429, error("Limit", { code: "organization_usage_limit_exceeded" }), "credit", 1],
  ["openai", 429, error("Too many tokens a minute", { code: "rate_limit_exceeded" }), "rate_limit", 6],
  ["openai", 404, error("It does not exist", { code: "model_not_found" }), "unknown_model", 1],
  ["openai", 400, error("Too long", { code: "context_length_exceeded" }), "context_overflow", 1],
  ["openai", 400, error("Something else"), "provider", 1],
  ["openai", 503, error("Overloaded"), "provider", 4],
  ["google", 402, error("Credits are depleted"), "credit", 1],
  ["google", 429, daily, "rate_limit", 1],
  ["google", 429, notFree, "credit", 1],
  ["google", 404, error("models/x is not found for API version v1beta"), "unknown_model", 1],
  ["google", 400, error("The input token count (9) exceeds the maximum (8)."), "context_overflow", 1],
  ["google", 200, { promptFeedback: { blockReason: "PROHIBITED_CONTENT" } }, "refusal", 1],
  ["openrouter", 402, error("Insufficient credits", { code: 402 }), "credit", 1],
  ["openrouter", 200, error("Insufficient credits", { code: 402 }), "credit", 1],
  ["openrouter", 403, error("Your input was flagged", { code: 403 }), "refusal", 1],
  ["openrouter", 400, error("x is not a valid model ID", { code: 400 }), "unknown_model", 1],
  ["openrouter", 502, error("Model is down", { code: 502 }), "provider", 4],
  ["ollama", 404, { error: "model 'x' not found" }, "unknown_model", 1],
  ["ollama", 400, { error: "the input length exceeds the context length" }, "context_overflow", 1],
  ["ollama", 503, { error: "server busy" }, "provider", 4],
  ["compatible", 400, error("Too long", { type: "exceed_context_size_error" }), "context_overflow", 1],
  ["compatible", 400, { error: "Cannot truncate prompt with n_keep (19812) >= n_ctx (8192)" }, "context_overflow", 1],
  ["compatible", 404, "404 page not found", "settings", 1],
  ["compatible", 502, "<html>Bad gateway</html>", "provider", 4],
  ["compatible", 200, "<!doctype html><title>Sign in</title>", "provider", 1],
  ["compatible", 200, { welcome: true }, "provider", 1],
];

for (const [provider, status, body, code, tries] of REJECTIONS) {
  test(`${provider} ${status} ${JSON.stringify(body).slice(0, 90)} is ${code}`, async (t) => {
    const { ask, calls } = await serve(t, provider, [{ status, body, headers: AT_ONCE }]);
    await failsWith(ask(), code, /\. \p{Lu}.+\.$/u);
    assert.equal(calls.length, tries);
  });
}

describe("every provider", { concurrency: true }, () => {
  for (const provider of PROVIDERS) {
    test(`${provider}: a wrong key says where the key goes`, async (t) => {
      const { ask } = await serve(t, provider, ["{}"]);
      await failsWith(
        ask({ connection: { key: "sk-wrong" } }),
        "auth",
        /rejected the API key.* in the plugin's settings\.$/,
      );
      await failsWith(ask({ connection: { key: "sk-wrong", isCommandLine: true } }), "auth", /Check it in \w+_API_KEY/);
    });

    test(`${provider}: a server that is down is named`, async (t) => {
      const { ask, close } = await serve(t, provider, []);
      await close();
      await failsWith(ask(), "unreachable", /cannot be reached at http:\/\/127\.0\.0\.1:\d+.*ECONNREFUSED/);
    });

    for (const mishap of ["end", "reset"]) {
      test(`${provider}: a stream that stops early (${mishap}) is tried again, and never taken as whole`, async (t) => {
        const broken = { text: "{}", mishap };
        const { ask } = await serve(t, provider, [broken, "Whole.", broken]);
        assert.equal((await ask()).text, "Whole.");
        await failsWith(ask(), "unreachable", /broke off/);
      });
    }

    test(`${provider}: an error inside a stream is read like any other`, async (t) => {
      const say = (text) =>
        ({ anthropic: claude("api_error", text), ollama: { error: text } })[provider] ?? error(text);
      const replies = [{ text: "{", mishap: { error: say("Overloaded") } }, "Whole."];
      const { ask } = await serve(t, provider, [...replies, { mishap: { error: say("Insufficient credits") } }]);
      assert.equal((await ask()).text, "Whole.");
      await failsWith(ask(), "credit");
    });

    test(`${provider}: an ending that we do not know is a failure`, async (t) => {
      const { ask } = await serve(t, provider, [{ text: "{}", ending: "out_of_tea" }]);
      await failsWith(ask(), "provider", /out_of_tea/);
    });

    test(`${provider}: cancelling ends the call and closes the connection`, async (t) => {
      const { ask, calls } = await serve(t, provider, [{ text: "{", mishap: "hang" }]);
      const controller = new AbortController();
      await failsWith(
        ask({ connection: { signal: controller.signal, onText: () => controller.abort() } }),
        "cancelled",
      );
      await calls[0].closed;
      await failsWith(ask({ connection: { signal: controller.signal } }), "cancelled");
      assert.equal(calls.length, 1);
    });
  }
});

test("a refusal is an error with the model's reason, streamed or not", async (t) => {
  const refusals = [
    ["anthropic", { ending: "refusal" }, /Not this/],
    ["openai", { ending: "refusal" }, /Not this/],
    ["openai", { ending: "refusal", whole: true }, /Not this/],
    ["openrouter", { ending: "content_filter" }, /content_filter/],
    ["google", { ending: "refusal" }, /SAFETY/],
    ["google", { text: "Quoted", ending: "RECITATION" }, /RECITATION/],
  ];
  for (const [provider, reply, reason] of refusals) {
    const { ask, calls } = await serve(t, provider, [reply]);
    await failsWith(ask(), "refusal", reason);
    assert.equal(calls.length, 1);
  }
});

test("Anthropic's error at the very start of a stream is tried again", async (t) => {
  const body = `event: error\ndata: ${JSON.stringify(claude("overloaded_error", "Overloaded"))}\n\n`;
  const { ask } = await serve(t, "anthropic", [{ status: 200, body }, "Whole."]);
  assert.equal((await ask()).text, "Whole.");
});

test("a prompt that an old Ollama cut to fit is an overflow, and its description asks for an update", async (t) => {
  const { ask, choice, connection } = await serve(t, "ollama", ["{}"]);
  await failsWith(ask({ context_tokens: 120 }), "context_overflow");
  const old = (url, init) =>
    url.endsWith("/version") ? Response.json({ version: "0.9.6" }) : connection.fetch(url, init);
  const description = describeModel(choice, { ...connection, fetch: async (url, init) => old(url, init) });
  await failsWith(description, "settings", /0\.9\.6.*Update/);
});

test("a redirect is not followed, so the key stays with the address that was given", async (t) => {
  const elsewhere = await serve(t, "anthropic", ["{}"]);
  const headers = { location: `${elsewhere.url("anthropic")}/v1/messages` };
  const { ask } = await serve(t, "anthropic", [{ status: 307, headers }]);
  await failsWith(ask(), "settings", /redirects/);
  await failsWith(ask({ connection: { fetch } }), "settings", /redirects/);
  assert.equal(elsewhere.calls.length, 0);
});

test("settings that cannot work are refused before anything is sent", async (t) => {
  const { ask } = await serve(t, "openai", []);
  const transport = t.mock.fn();
  const refused = (model, key, pattern) =>
    failsWith(ask({ model, connection: { key, fetch: transport } }), "settings", pattern);
  await refused({ base_url: undefined }, undefined, /needs an API key.*settings/);
  await refused({}, `“${KEY}”`, /special character/);
  await refused({ name: " " }, KEY, /no name/);
  await refused({ provider: "compatible", base_url: "" }, KEY, /needs a base URL/);
  await refused({ base_url: "localhost:1234" }, KEY, /not an http/);
  await refused({ base_url: `http://me:${KEY}@127.0.0.1/v1` }, KEY, /holds a password/);
  assert.equal(transport.mock.callCount(), 0);
});
