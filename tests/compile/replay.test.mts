// Compiles the example vault with model-written replies (Claude, answering each real prompt from its text alone), and
// compares the pages with expected-wiki.md. Replies name passages by number, so a change to how prompts number them
// needs new replies. After any other change to the pages, read the diff that UPDATE=1 leaves.
import assert from "node:assert/strict";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { temporaryVault } from "../support/cli.mts";
import { startModelServer } from "../support/model-server.mts";
import { assertValidWiki } from "../support/valid-wiki.mts";

const RAW = new URL("../../examples/vault/raw/", import.meta.url);
const EXPECTED = new URL("expected-wiki.md", import.meta.url);
/** `replies` are in the order of the calls. `refused` are the sentences that the model failed when it was the judge. */
const { replies, refused } = JSON.parse(readFileSync(new URL("model-written-replies.json", import.meta.url), "utf8"));

/** Which sentences the core asks about depends on its own check, so verdicts are replayed by sentence. */
function verdicts(prompt: string): string {
  const asked = [...prompt.matchAll(/^Sentence (\d+)(?: \(\w+\))?: (.*)$/gm)];
  const failed = asked.filter(([, , text]) => text in refused);
  return JSON.stringify({
    unsupported: failed.map(([, number, text]) => ({ sentence: Number(number), reason: refused[text] })),
  });
}

test("a strong model's replies make woven, cited articles of the example vault", async (t) => {
  const waiting = [...replies];
  const server = await startModelServer(({ task, prompt }) => (task === "judge" ? verdicts(prompt) : waiting.shift()));
  t.after(() => server.close());
  const sources = Object.fromEntries(
    readdirSync(RAW).map((name) => [`raw/${name.normalize()}`, readFileSync(new URL(name, RAW), "utf8")]),
  );
  const vault = temporaryVault(t, sources);

  const model = ["--model", "compatible:replay", "--base-url", server.url("compatible"), "--context", "200000"];
  const { json: report } = await vault.run(["compile", "--json", ...model, "--concurrency", "1"]);
  assert.deepEqual(waiting, []);
  assert.deepEqual(
    report.sources.map(({ status, warnings }) => [status, warnings]),
    Array(5).fill(["compiled", []]),
  );
  assertValidWiki(vault.files(), sources);

  const pages = Object.entries(vault.files()).filter(([path]) => /^wiki\/(?!sources|schema|log).*\.md$/.test(path));
  const text = pages.map(([path, page]) => `=== ${path}\n${page.replace(/^(created|updated): .*\n/gm, "")}`).join("\n");
  assert.match(text, /> \[!dispute\].*\n> - .*21 million.*\n> - .*26\.5 million/);
  for (const form of ["\n| --- |", "\n## ", "$$", "*(inference)*"]) assert.ok(text.includes(form), form);
  if (process.env.UPDATE) writeFileSync(EXPECTED, text);
  assert.equal(text, readFileSync(EXPECTED, "utf8"));
});
