// Bad input gets a message with its cause and a next step, and leaves the vault whole.
import assert from "node:assert/strict";
import { test } from "node:test";
import { addToPage, textOf } from "../support/scripted-model.mts";
import { assertValidWiki, pagesOf } from "../support/valid-wiki.mts";
import { AUDIT, BRIDGE, KEY, REPORT, withModel } from "./harness.mts";

function assertRefused({ exit, json, stdout, stderr }, code, message) {
  assert.deepEqual([exit, json.error?.code], [1, code], stdout);
  assert.match(json.error.message, message);
  assert.ok(!(stdout + stderr).includes(KEY));
}

test("an empty note, a missing one and a wiki page are refused without a model call", async (t) => {
  const { vault, server, compile } = await withModel(t, { ...REPORT, "Empty.md": "---\ntags: [tea]\n---\n \n" });
  await compile();
  const [before, calls] = [vault.files(), server.calls.length];
  assertRefused(await compile(["Empty.md"]), "empty_source", /Empty\.md/);
  assertRefused(await compile(["Typo.md"]), "not_found", /Typo\.md/);
  assertRefused(await compile([BRIDGE]), "not_a_source", /wiki/);
  assert.deepEqual([vault.files(), server.calls.length], [before, calls]);
});

const FAILURES = [
  ["a wrong key", { status: 401, body: { error: { message: `Bad key ${KEY}` } } }, "auth", /key.*Check it/],
  ["no credit", { status: 429, body: { error: { type: "insufficient_quota" } } }, "credit", /Add credit/],
  ["a refusal", { ending: "refusal" }, "refusal", /declined.*another model/],
  ["a reply that is always cut off", { text: '{"summ', ending: "cut_off" }, "cut_off", /cut off.*context/],
  ["a reply that is not JSON", "I would love to help!", "bad_reply", /JSON.*stronger model/],
];

for (const [name, reply, code, message] of FAILURES) {
  test(`${name} changes nothing`, async (t) => {
    const { vault, compile } = await withModel(t, REPORT, () => reply);
    assertRefused(await compile(), code, message);
    assert.deepEqual(vault.files(), REPORT);
  });
}

test("a server that is down changes nothing", async (t) => {
  const { vault, server, compile } = await withModel(t, REPORT);
  await server.close();
  assertRefused(await compile(), "unreachable", /cannot be reached.*Start the server/);
  assert.deepEqual(vault.files(), REPORT);
});

test("one source that fails does not stop the next, but fails the command", async (t) => {
  const refuse = ({ prompt }) => (prompt.includes("Auditors") ? { ending: "refusal" } : undefined);
  const { vault, compile } = await withModel(t, { ...REPORT, ...AUDIT }, refuse);
  const result = await compile();
  assertRefused(result, "refusal", /declined/);
  assert.deepEqual(result.json.sources.map(({ status }) => status).sort(), ["compiled", "failed"]);
  assertValidWiki(vault.files(), { ...REPORT, ...AUDIT });
});

test("a reply in think tags and a code fence is read", async (t) => {
  const wrap = (_, reply) => `<think>Maybe {"a": 1}?</think>\n\`\`\`json\n${textOf(reply)}\n\`\`\``;
  const { vault, compile } = await withModel(t, REPORT, wrap);
  assert.equal((await compile()).json.sources[0].status, "compiled");
  assert.match(vault.read(BRIDGE), /657 million/);
});

test("a sentence that cites a passage which does not exist is left out and reported", async (t) => {
  const { vault, compile } = await withModel(t, REPORT, (_, reply) =>
    textOf(addToPage(reply, "Halvorsen Bridge", "Trolls live under it.[999]")),
  );
  const [source] = (await compile()).json.sources;
  assert.match(source.warnings.join(), /Trolls.*passage/i);
  assert.doesNotMatch(vault.read(BRIDGE), /Trolls/);
  assertValidWiki(vault.files(), REPORT);
});

test("any title becomes a portable name inside the wiki", async (t) => {
  const titles = ["../../Escape", "Bridge: a history?", "CON", "塔纳河大桥", "index", ".hidden"];
  const { vault, compile } = await withModel(t, REPORT, (_, reply) => {
    const passages = ["1-2", "2-3", "3-4", "4-5", "1-3", "2-4"];
    if (reply.subjects)
      reply.subjects = titles.map((name, at) => ({ ...reply.subjects[0], name, passages: passages[at] }));
  });
  assert.equal((await compile()).exit, 0);
  assertValidWiki(vault.files(), REPORT);
  const names = Object.keys(vault.files()).flatMap((path) => /^wiki\/entities\/(.*)/.exec(path)?.[1] ?? []);
  assert.equal(names.length, titles.length, names.join());
  assert.ok(names.includes("塔纳河大桥.md"));
  for (const name of names) assert.doesNotMatch(name, /^\.|[/\\:?]|^(con|index)\.md$/i);
});

test("active content in a source and in a reply stays text, in the pages and on the terminal", async (t) => {
  const active = "<img src=x onerror=run()> <% tp.run() %> ![[Private]] ![x](pixel.png) `$= dv.run()` \x1b[2J";
  const files = {
    "raw/Report\x1b[31m.txt": `${REPORT["raw/Report.md"]}\nThe Halvorsen Bridge sign reads ${active} today.\n`,
  };
  const { vault, model, env } = await withModel(t, files, (_, reply) => {
    const text = textOf(addToPage(reply, "Halvorsen Bridge", `It spans ${active} the river.[1]`));
    return text.replace("=== Halvorsen Bridge\n", () => `=== Halvorsen Bridge\nDescription: ${active}\n`);
  });
  const { exit, stdout, stderr } = await vault.run(["compile", ...model], { env });
  assert.equal(exit, 0, stdout);
  assert.ok(!(stdout + stderr).includes("\x1b"));
  assert.match(vault.read(BRIDGE), /onerror/);
  for (const [path, text] of [...pagesOf(vault.files()), ["index", vault.read("wiki/index.md")]]) {
    assert.doesNotMatch(text, /<img|<%|!\[|(?<!\\)`\$=/, path);
  }
});

test("a source saved with other line ends, another encoding or colour codes gives the same page", async (t) => {
  const clean = REPORT["raw/Report.md"];
  const pageFrom = async (content) => {
    const { vault, compile } = await withModel(t, { "raw/Report.md": content });
    await compile();
    return vault.read(BRIDGE);
  };
  const expected = await pageFrom(clean);
  assert.equal(await pageFrom(Buffer.from(`\ufeff${clean.replaceAll("\n", "\r\n")}`, "utf16le")), expected);
  assert.equal(await pageFrom(clean.replace(/^.*/, "\x1b[1;32m$&\x1b[0m")), expected);
});
