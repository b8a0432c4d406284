// `ask`, `remember`, `forget` and `eval` through the built command line.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { STATE, temporaryVault } from "../support/cli.mts";
import { SOURCES, startAnswering } from "./support.mts";

const QUESTION = "When did the Halvorsen Bridge open?";
const scripted = (server) => ["--model", "compatible:scripted", "--base-url", server.url()];

test("without a model the answer is quotes, which can be saved and followed up", async (t) => {
  const vault = temporaryVault(t, SOURCES);
  const first = await vault.run(["ask", QUESTION, "--form", "timeline", "--json"]);
  assert.equal(first.json.citations[0].quote, "The Halvorsen Bridge opened in September 2020.");
  assert.match(vault.read(first.json.saved), /^- \*\*2020-09:\*\* .*\n- \*\*2022-03:\*\* /m);

  vault.write("chat.jsonl", first.stdout);
  const { stdout } = await vault.run(["ask", "What did it cost?", "--after", join(vault.root, "chat.jsonl")]);
  assert.match(stdout, /710 million kroner\.\[1\][^]*\[1\] raw\/Audit\.md:1/);
  assert.equal((await vault.run(["ask", QUESTION, "--form", "poem"])).exit, 2);
});

test("the model for questions answers, and its words cannot reach the terminal as commands", async (t) => {
  const server = await startAnswering(t, ["It opened \x1b\x07in 2020.[2]"]);
  const settings = {
    model: { provider: "compatible", name: "large", base_url: server.url() },
    ask_model: { provider: "compatible", name: "small", base_url: server.url() },
  };
  const vault = temporaryVault(t, { ...SOURCES, [`${STATE}/data.json`]: JSON.stringify(settings) });
  const { stdout, stderr } = await vault.run(["ask", QUESTION]);
  assert.match(stdout, /in 2020\./);
  assert.ok(!(stdout + stderr).includes("\x1b"));
  await vault.run(["ask", QUESTION, ...scripted(server)]);
  assert.deepEqual([...new Set(server.calls.map(({ body }) => body.model))], ["small", "scripted"]);
});

test("a stream that breaks is an error, and nothing of it is printed or saved", async (t) => {
  const server = await startAnswering(t, [{ text: "It opened in 2020.[2]", mishap: "end" }]);
  const vault = temporaryVault(t, SOURCES);
  const { exit, json } = await vault.run(["ask", QUESTION, "--save", "--json", ...scripted(server)]);
  assert.deepEqual([exit, Object.keys(json), vault.files()], [1, ["error"], { ...SOURCES }]);
});

test("a dry run saves nothing, and the real run does not pay again", async (t) => {
  const server = await startAnswering(t, ["It opened in 2020.{opened}"]);
  const vault = temporaryVault(t, SOURCES);
  const args = ["ask", QUESTION, "--save", "--json", ...scripted(server)];
  await vault.run([...args, "--dry-run"]);
  assert.deepEqual(vault.files(), SOURCES);
  assert.match(vault.read((await vault.run(args)).json.saved), /It opened in 2020\.\[\^c-/);
  assert.equal(server.calls.length, 1);
});

test("the usage counts the calls that lay an answer out", async (t) => {
  const server = await startAnswering(t, ["It opened in 2020.{opened}"]);
  const args = ["ask", QUESTION, "--form", "timeline", "--json", ...scripted(server)];
  const { json } = await temporaryVault(t, SOURCES).run(args);
  assert.ok(server.calls.length > 1);
  assert.equal(json.usage.calls, server.calls.length);
});

test("an entry is remembered, listed and forgotten", async (t) => {
  const vault = temporaryVault(t);
  await vault.run(["remember", "Always give costs in euros"]);
  assert.equal((await vault.run(["memory", "--json"])).json.entries[0].origin, "command line");
  await vault.run(["forget", "euros"]);
  assert.equal((await vault.run(["memory"])).stdout, "Nothing is remembered.\n");
});

test("eval reports three arms from a file of questions", async (t) => {
  const vault = temporaryVault(t, { ...SOURCES, "q.jsonl": JSON.stringify({ question: QUESTION, answer: 2020 }) });
  const { stdout } = await vault.run(["eval", "--questions", join(vault.root, "q.jsonl")]);
  assert.match(stdout, /Correct +0% \(0–79\) +100% \(21–100\) +100%[^]*The report is in wiki\/evaluations\//);
});

for (const provider of ["anthropic", "openai", "google", "ollama", "compatible"]) {
  test(`${provider} reads with tools, and a terminal gets the answer with brief quotes`, async (t) => {
    const long = `Engineers kept every pier on land to protect the salmon, ${"and the trout, ".repeat(9)}and the eel.`;
    const server = await startAnswering(t, [
      { calls: [{ name: "read_source", arguments: { source: "Design" } }] },
      "| What | Why |\n|-|-|\n| Piers | They are on land to protect the salmon.{eel} |",
    ]);
    const vault = temporaryVault(t, { "raw/Design.md": long });
    const model = ["--model", `${provider}:scripted`, "--base-url", server.url(provider)];
    const env = { ANTHROPIC_API_KEY: "key", OPENAI_API_KEY: "key", GOOGLE_API_KEY: "key" };
    const { stdout } = await vault.run(["ask", "Warum?", ...model], { env });
    assert.match(server.calls[1].results[0], /\[\d\] Engineers kept/);
    assert.match(
      stdout,
      /^Piers +They are on land to protect the salmon\.\[1\]\n\n\[1\] raw\/Design\.md:1 “[^”]{80,90}…”$/m,
    );
  });
}

test("a conversation is continued, listed, shown and deleted", async (t) => {
  const vault = temporaryVault(t, SOURCES);
  const { conversation } = (await vault.run(["ask", QUESTION, "--json"])).json;
  const followUp = (await vault.run(["ask", "What did it cost?", "--continue", "--json"])).json;
  assert.deepEqual([followUp.conversation, followUp.follows], [conversation, [QUESTION]]);
  assert.match((await vault.run(["conversations"])).stdout, /2 questions +When did/);
  assert.match((await vault.run(["conversations", conversation])).stdout, /> What did it cost\?[^]*710 million/);
  await vault.run(["conversations", conversation, "--delete"]);
  assert.equal((await vault.run(["ask", "And?", "--continue", "--json"])).json.error.code, "not_found");
});

test("a change that a message asks for is made only with --yes", async (t) => {
  const vault = temporaryVault(t, SOURCES);
  const message = ["ask", "Remember that I want costs in euros"];
  assert.match((await vault.run(message)).stdout, /Remember: I want costs in euros\nNothing was changed/);
  assert.deepEqual(vault.files(), SOURCES);
  await vault.run([...message, "--yes"]);
  assert.match(vault.read("wiki/memory.md"), /costs in euros/);
});

test("a passage that no page holds is offered, and --add puts it on its page", async (t) => {
  const server = await startAnswering(t, ["For the sake of the salmon.{salmon}"]);
  const vault = temporaryVault(t, SOURCES);
  const page = () => vault.read("wiki/entities/Halvorsen Bridge.md");
  const ask = (...args) =>
    vault.run(["ask", "Why are the piers of the Halvorsen Bridge on land?", ...args, ...scripted(server)]);
  await vault.run(["compile", ...scripted(server)]);
  assert.match((await ask()).stdout, /--add/);
  assert.doesNotMatch(page(), /salmon/);
  await ask("--add");
  assert.match(page(), /protect the salmon\.\[\^c-/);
});
