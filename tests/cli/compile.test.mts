// The commands end to end: the built CLI, a real folder, and a scripted model over HTTP.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { STATE, temporaryVault } from "../support/cli.mts";
import { addDispute, textOf } from "../support/scripted-model.mts";
import { assertValidWiki } from "../support/valid-wiki.mts";
import { AUDIT, BRIDGE, KEY, REPORT, withModel } from "./harness.mts";

const statuses = ({ json }) => json.sources.map(({ status }) => status);

test("two sources deepen one page, a second run is free, and retract and undo take them out again", async (t) => {
  const { vault, server, compile } = await withModel(t, REPORT);
  const first = await compile();
  assert.deepEqual([first.exit, statuses(first)], [0, ["compiled"]]);
  assert.ok(first.json.changed.includes(BRIDGE));
  assert.deepEqual(first.json.usage, { calls: 2, input_tokens: 240, output_tokens: 60, cost: null });
  assert.match(first.stderr, /raw\/Report\.md: Reading/);

  vault.write("raw/Audit.md", AUDIT["raw/Audit.md"]);
  assert.match((await vault.run(["status"])).stdout, /1 new[^]*"catena compile" adds them\):\n {2}raw\/Audit\.md/);
  await compile();
  const both = vault.files();
  assertValidWiki(both, { ...REPORT, ...AUDIT });
  assert.match(both[BRIDGE], /657 million/);
  assert.match(both[BRIDGE], /a year late/);

  const calls = server.calls.length;
  assert.deepEqual([(await compile()).json.changed, server.calls.length], [[], calls]);

  assert.ok((await vault.run(["retract", "raw/Audit.md", "--json"])).json.changed.includes(BRIDGE));
  assert.doesNotMatch(vault.read(BRIDGE), /a year late/);
  const [latest] = (await vault.run(["history", "--json"])).json;
  assert.equal((await vault.run(["undo", latest.id, "--json"])).json.undone, latest.title);
  assert.equal(vault.read(BRIDGE), both[BRIDGE]);

  for (const entry of readdirSync(vault.root, { recursive: true, withFileTypes: true })) {
    if (entry.isFile()) assert.ok(!readFileSync(join(entry.path, entry.name), "utf8").includes(KEY));
  }
});

for (const provider of ["anthropic", "openai", "google", "openrouter", "ollama"]) {
  test(`compiles through ${provider} with the key from its variable`, async (t) => {
    const { vault, compile } = await withModel(t, REPORT, undefined, provider);
    assert.deepEqual(statuses(await compile()), ["compiled"]);
    assert.match(vault.read(BRIDGE), /657 million/);
  });
}

test("an estimate and a dry run write no note, and the real run reuses the dry run's replies", async (t) => {
  const { vault, server, compile } = await withModel(t, REPORT);
  assert.deepEqual([(await compile(["--estimate"])).json.sources, server.calls.length], [["raw/Report.md"], 0]);
  const preview = await compile(["--dry-run"]);
  assert.match(preview.json.files.find(({ path }) => path === BRIDGE).diff, /^\+The Halvorsen Bridge spans/m);
  assert.deepEqual(vault.files(), REPORT);
  const calls = server.calls.length;
  assert.deepEqual([(await compile()).json.changed, server.calls.length], [preview.json.changed, calls]);
});

test("the plugin's saved model is used, and --upgrade redoes drafts", async (t) => {
  const { vault, server, env } = await withModel(t, REPORT);
  const model = { provider: "compatible", name: "scripted", base_url: server.url() };
  vault.write(`${STATE}/data.json`, JSON.stringify({ model, wiki_folder: "notes", only_the_plugin_knows: true }));
  assert.deepEqual(statuses(await vault.run(["compile", "--model", "builtin", "--json"])), ["draft"]);
  assert.deepEqual(statuses(await vault.run(["compile", "--upgrade", "--json"], { env })), ["compiled"]);
  assert.match(vault.read("notes/entities/Halvorsen Bridge.md"), /657 million/);
});

test("a cap stops the batch before it is passed", async (t) => {
  const { vault, server, compile } = await withModel(t, REPORT);
  const { exit, json } = await compile(["--max-tokens", "100"]);
  assert.deepEqual([exit, json.error.code, server.calls.length], [1, "budget", 0]);
  assert.deepEqual(vault.files(), REPORT);
});

test("a dispute that status lists is resolved by its page and id", async (t) => {
  const audit = { "raw/Audit.md": "The Halvorsen Bridge cost 710 million kroner.\n" };
  const { vault, compile } = await withModel(t, REPORT, (call, reply) =>
    textOf(addDispute(call, reply, "Halvorsen Bridge", "Total cost", ["657 million", "710 million"])),
  );
  await compile();
  vault.write("raw/Audit.md", audit["raw/Audit.md"]);
  await compile();
  const [, id] = /catena resolve 'wiki\/entities\/Halvorsen Bridge\.md' (\S+)/.exec(
    (await vault.run(["status"])).stdout,
  );
  assert.equal((await vault.run(["resolve", BRIDGE, id, "--side", "2"])).exit, 0);
  const [{ resolved, sides }] = (await vault.run(["status", "--json"])).json.disputes;
  assert.deepEqual([resolved, sides.map(({ rejected }) => rejected)], [true, [true, false]]);
});

test("a person's sentence that lost its source goes only when they accept the correction", async (t) => {
  const { vault, compile } = await withModel(t, { ...REPORT, ...AUDIT });
  await compile();
  vault.write(BRIDGE, vault.read(BRIDGE).replace(/was finished a year late(?=.*\[\^)/, "was, sadly, a year late"));
  await vault.run(["retract", "raw/Audit.md"]);
  assert.match(vault.read(BRIDGE), /sadly/);
  const [{ page, id }] = (await vault.run(["status", "--json"])).json.corrections;
  assert.equal((await vault.run(["correct", page, id])).exit, 0);
  assert.doesNotMatch(vault.read(BRIDGE), /sadly/);
});

test("init sets up a wiki, and index lists a page that a person added", async (t) => {
  const vault = temporaryVault(t);
  assert.ok((await vault.run(["init", "--json"])).json.changed.includes("wiki/schema.md"));
  vault.write("wiki/entities/Tea.md", "---\ntype: entity\n---\nA drink.\n");
  assert.ok((await vault.run(["index", "--json"])).json.changed.includes("wiki/index.md"));
  assert.match(vault.read("wiki/index.md"), /\[\[wiki\/entities\/Tea\|Tea\]\]/);
});
