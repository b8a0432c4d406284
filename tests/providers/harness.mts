// One model call against a loopback server, as the provider tests make it.
import assert from "node:assert/strict";
import { patientFetch } from "../../cli/fetch.mts";
import { complete } from "../../plugin/model/index.ts";
import { startModelServer } from "../support/model-server.mts";

export const PROVIDERS = ["anthropic", "openai", "google", "openrouter", "ollama", "compatible"];
export const KEY = "sk-test-0123456789";
export const SCHEMA = {
  type: "object",
  properties: { pages: { type: "array", items: { type: "string" } } },
  required: ["pages"],
  additionalProperties: false,
};
export const AT_ONCE = { "retry-after": "0" };

let served = 0;

/** `replies` is a function, or a list whose last entry repeats. */
export async function serve(t, provider, replies, options = {}) {
  const script = Array.isArray(replies) ? ({ index }) => replies[Math.min(index, replies.length - 1)] : replies;
  const server = await startModelServer(script, { key: KEY, ...options });
  t.after(() => server.close());
  // What an endpoint accepts is remembered by its address and model, and ports come round again.
  const choice = { provider, name: `model-${served++}`, base_url: server.url(provider) };
  const connection = { key: KEY, fetch: patientFetch };
  const request = { task: "plan", system: "Be exact.", prompt: "[1] Tea.", schema: SCHEMA };
  const limits = { context_tokens: 64_000, max_output_tokens: 2000 };
  const ask = ({ model, connection: own, ...rest } = {}) =>
    complete({ ...request, ...limits, ...rest, model: { ...choice, ...model } }, { ...connection, ...own });
  return { ...server, choice, connection, ask };
}

export function failsWith(promise, code, pattern = /./) {
  return assert.rejects(promise, (error) => {
    assert.equal(error.code, code, error.message);
    assert.match(error.message, pattern);
    assert.ok(!error.message.includes(KEY), `The key is in: ${error.message}`);
    return true;
  });
}
