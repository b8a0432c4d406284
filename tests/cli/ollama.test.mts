// A real Ollama and a model far too small for the job: whatever it says, the vault stays valid.
import assert from "node:assert/strict";
import { test } from "node:test";
import { hasModel, startOllama } from "../../scripts/ollama.mjs";
import { temporaryVault } from "../support/cli.mts";
import { assertUndamaged, assertValidWiki, pagesOf } from "../support/valid-wiki.mts";
import { REPORT } from "./harness.mts";

const MODEL = "smollm2-135m";
const skip = !process.env.CI && !hasModel(MODEL) && 'Ollama or its model is missing: run "node scripts/ollama.mjs".';

test("SmolLM2-135M cannot damage a vault", { skip, timeout: 600_000 }, async (t) => {
  const ollama = await startOllama();
  t.after(ollama.stop);
  const vault = temporaryVault(t, REPORT);
  const model = ["--model", `ollama:${MODEL}`, "--base-url", ollama.url, "--context", "3072"];
  const { exit, json, stdout } = await vault.run(["compile", ...model, "--json"]);
  const [{ status, error }] = json.sources;
  t.diagnostic(`${status}, ${pagesOf(vault.files()).length} pages, ${JSON.stringify(json.usage)}`);

  assert.ok(json.usage.calls > 0 && json.usage.output_tokens > 0, stdout);
  assertUndamaged(vault.files(), REPORT);
  if (exit !== 0) assert.match(error.code, /^(bad_reply|cut_off)$/, stdout);

  const cited = () => pagesOf(vault.files()).filter(([, text]) => text.includes("[^"));
  const nothingUsable = cited().length === 0 && `the model wrote nothing usable (${error?.code ?? status})`;
  await t.test("and its pages are valid and can be undone", { skip: nothingUsable }, async () => {
    assert.equal(exit, 0, stdout);
    assertValidWiki(vault.files(), REPORT);
    assert.equal((await vault.run(["undo"])).exit, 0);
    assert.deepEqual(cited(), []);
    assertUndamaged(vault.files(), REPORT);
  });
});
