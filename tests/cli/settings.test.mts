// How the options combine with what the plugin saved.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Flags } from "../../cli/flags.mts";
import { withFlags } from "../../cli/settings.mts";
import { STATE, temporaryVault } from "../support/cli.mts";

const model = { provider: "compatible", name: "big", base_url: "http://127.0.0.1:1/v1", context: 9000, input_price: 2 };
const web_search = { service: "searxng", base_url: "http://127.0.0.1:1" };
const saved = { model, web_search, ask_model: null, judge: { provider: "ollama", name: "small" }, max_tokens: 500 };
const settingsFor = (flags) => JSON.parse(JSON.stringify(withFlags(saved, new Flags(flags))));

test("without options the saved settings stand", () => {
  assert.deepEqual(settingsFor({}), saved);
  assert.deepEqual(settingsFor({ model: "compatible:big" }), saved);
});

test("another provider inherits nothing, so its key cannot go to the saved address", () => {
  const { model, judge } = settingsFor({ model: "openai:big", judge: "anthropic:big" });
  assert.deepEqual(model, { provider: "openai", name: "big" });
  assert.deepEqual(judge, { provider: "anthropic", name: "big" });
});

test("another search service does not get the saved address either", () => {
  assert.deepEqual(settingsFor({ search: "tavily" }).web_search, { service: "tavily" });
  assert.deepEqual(settingsFor({ search: "searxng" }).web_search, web_search);
});

test("another model of the same provider inherits the address, but not the context or the prices", () => {
  const expected = { provider: "compatible", name: "org/tiny:7b", base_url: model.base_url };
  assert.deepEqual(settingsFor({ model: "compatible:org/tiny:7b" }).model, expected);
  assert.deepEqual(settingsFor({ judge: "compatible:org/tiny:7b" }).judge, expected);
});

test("single options overrule single settings", () => {
  const settings = settingsFor({ context: "4096", judge: "none", "max-tokens": "0", "max-cost": ".5" });
  const expected = { ...saved, model: { ...model, context: 4096 }, judge: null, max_tokens: 0, max_cost: 0.5 };
  assert.deepEqual(settings, expected);
});

test("data.json reads the same however an editor saved it", async (t) => {
  const text = '\ufeff{\r\n\t"wiki_folder": "Thé"\r\n}\r\n';
  for (const bytes of [Buffer.from(text), Buffer.from(text, "utf16le"), Buffer.from(text, "utf16le").swap16()]) {
    const vault = temporaryVault(t, { [`${STATE}/data.json`]: bytes });
    assert.equal((await vault.run(["status", "--json"])).json.index, "Thé/index.md");
  }
});

test("init writes the schema in the language asked for, and names the ones there are", async (t) => {
  const vault = temporaryVault(t, {});
  const refused = await vault.run(["init", "--language", "ko"]);
  assert.equal(refused.exit, 2);
  assert.match(refused.stderr, /en, es, pt/);
  await vault.run(["init", "--language", "es"]);
  assert.match((await vault.run(["init", "--language", "pt"])).stdout, /wiki\/schema\.md exists/);
  assert.match(vault.read("wiki/schema.md"), /^---\nlanguage: Español\n/);
});
