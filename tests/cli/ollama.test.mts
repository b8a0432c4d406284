// A real Ollama and a model far too small for the job: whatever it says, the vault stays valid.
import assert from "node:assert/strict";
import { test } from "node:test";
import { hasModel, startOllama } from "../../scripts/ollama.mjs";
import { temporaryVault } from "../support/cli.mts";
import { assertValidWiki, pagesOf } from "../support/valid-wiki.mts";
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
  assertValidWiki(vault.files(), REPORT);
  if (exit === 0) {
    assert.match(status, /^(compiled|partial)$/);
    assert.equal((await vault.run(["undo"])).exit, 0);
  } else {
    assert.match(error.code, /^(bad_reply|cut_off)$/, stdout);
  }
  // The log is never shortened, and the files that set the wiki up stay.
  const left = pagesOf(vault.files()).filter(([, text]) => text.includes("[^"));
  assert.deepEqual(left, []);
  assertValidWiki(vault.files(), REPORT);
});
