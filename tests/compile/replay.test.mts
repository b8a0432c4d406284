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

test("a strong model's replies make woven, cited articles of the example vault", async (t) => {
  const lines = readFileSync(new URL("model-written-replies.jsonl", import.meta.url), "utf8")
    .trim()
    .split("\n");
  const replies = lines.map((line) => JSON.parse(line));
  const server = await startModelServer(({ index }) => JSON.stringify(replies[index]?.reply));
  t.after(() => server.close());
  const sources = Object.fromEntries(
    readdirSync(RAW).map((name) => [`raw/${name.normalize()}`, readFileSync(new URL(name, RAW), "utf8")]),
  );
  const vault = temporaryVault(t, sources);

  const { json: report } = await vault.run([
    "compile",
    "--json",
    "--model",
    "compatible:replay",
    "--base-url",
    server.url("compatible"),
  ]);
  assert.deepEqual(
    server.calls.map(({ task, prompt }) => [task, /^Source: (.*)$/m.exec(prompt)[1]]),
    replies.map(({ task, first_source }) => [task, first_source]),
  );
  assert.deepEqual(
    report.sources.map(({ status, warnings }) => [status, warnings]),
    Array(5).fill(["compiled", []]),
  );
  assertValidWiki(vault.files(), sources);

  const array = vault.read("wiki/entities/Skarv Sound Tidal Array.md");
  assert.equal(new Set(array.match(/(?<=: \[\[raw\/)\d/g)).size, 4, "the main page draws on four sources");
  assert.match(array, /> \[!dispute\].*\n> - .*21 million.*\n> - .*26\.5 million/);

  const pages = Object.entries(vault.files()).filter(([path]) =>
    /^wiki\/(entities|concepts|overview|index)/.test(path),
  );
  const text = pages.map(([path, page]) => `=== ${path}\n${page.replace(/^(created|updated): .*\n/gm, "")}`).join("\n");
  if (process.env.UPDATE) writeFileSync(EXPECTED, text);
  assert.equal(text, readFileSync(EXPECTED, "utf8"));
});
