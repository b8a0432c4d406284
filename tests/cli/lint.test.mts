// Lint, adoption and the page commands, through the built command line.
import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { temporaryVault } from "../support/cli.mts";
import { startModelServer } from "../support/model-server.mts";

const NOTES = { "drinks/Tea.md": "See [[old/Cup]] and [[Gone]].\n", "things/Cup.md": "For [[Tea]].\n" };
const DATA = process.env.CATENA_DATA ?? fileURLToPath(new URL("../../../shared/data", import.meta.url));
const IDEAS = join(DATA, "wiki-21ideas", "vault");

test("lint reports with exit 3 and leaves no trace; fixes, guesses and dismissals bring it to 0", async (t) => {
  const vault = temporaryVault(t, NOTES);
  const plain = await vault.run(["lint"]);
  assert.equal(plain.exit, 3);
  assert.match(
    plain.stdout,
    /error: Dead links \(2, dead-link\)\n {2}drinks\/Tea.md:1 .*\n +safe fix: Link to things\/Cup/,
  );
  assert.deepEqual(readdirSync(vault.root).sort(), ["drinks", "things"]);

  const { findings } = (await vault.run(["lint", "--fix", "--json"])).json;
  assert.equal(vault.read("drinks/Tea.md"), "See [[things/Cup]] and [[Gone]].\n");
  await vault.run(["dismiss", findings[0].id]);
  assert.equal((await vault.run(["lint"])).exit, 0);
  await vault.run(["lint", "--accept", findings[0].id]);
  assert.equal(vault.read("drinks/Tea.md"), "See [[things/Cup]] and Gone.\n");
  assert.equal((await vault.run(["lint", "--rule", "orphans"])).exit, 2);
});

test("a list can be given in one option or in several", async (t) => {
  const vault = temporaryVault(t, { ...NOTES, "Empty.md": "" });
  for (const options of [["--rule=dead-link,empty-page"], ["--rule", "dead-link", "--rule", "empty-page"]]) {
    const { findings } = (await vault.run(["lint", "--json", ...options])).json;
    assert.deepEqual([...new Set(findings.map(({ rule }) => rule))].sort(), ["dead-link", "empty-page"]);
  }
});

test("the example vault, compiled, has no errors, and none after a rename, a merge and an undo", async (t) => {
  const vault = temporaryVault(t);
  cpSync(fileURLToPath(new URL("../../examples/vault", import.meta.url)), vault.root, { recursive: true });
  await vault.run(["compile", "--model", "builtin"]);
  const [first, second] = Object.keys(vault.files()).filter((path) => /^wiki\/(entities|concepts)\//.test(path));
  for (const command of [["status"], ["rename", first, "Other name"], ["merge", "Other name", second], ["undo"]]) {
    assert.equal((await vault.run(command)).exit, 0, command[0]);
    assert.deepEqual((await vault.run(["lint", "--severity", "error", "--json"])).json.findings, [], command[0]);
  }
});

test("deep lint asks a model once, and reports a contradiction with both quotes", async (t) => {
  const conflicts = [{ pair: 1, question: "Cost", kind: "contradiction" }];
  const server = await startModelServer(() => JSON.stringify({ conflicts, gaps: [] }));
  t.after(() => server.close());
  const vault = temporaryVault(t, {
    "Bridge.md": "The Halvorsen Bridge cost 657 million kroner.\n",
    "Roads.md": "The Halvorsen Bridge cost 710 million kroner.\n",
  });
  const args = ["lint", "--deep", "--json", "--model", "compatible:m", "--base-url", server.url("compatible")];
  for (const calls of [2, 0]) {
    const { findings, usage } = (await vault.run(args)).json;
    assert.equal(findings.find(({ rule }) => rule === "contradiction").quotes.length, 2);
    assert.equal(usage.calls, calls);
  }
});

const skip = !existsSync(IDEAS) && "the public data is absent; set CATENA_DATA";
test("the 21ideas wiki is adopted without a change, and its wrongly named folders get a fix", { skip }, async (t) => {
  const vault = temporaryVault(t);
  cpSync(IDEAS, vault.root, { recursive: true });
  const before = vault.files();
  const report = (await vault.run(["adopt", "--json"])).json;
  const { [report.schema]: schema, ...rest } = vault.files();
  assert.deepEqual(rest, before);
  assert.match(schema, /type-property: category/);
  assert.deepEqual([report.folders, report.log, report.uncovered], [["wiki-en", "wiki-ru"], "docs/log.md", []]);

  const { findings } = (await vault.run(["lint", "--rule", "wrong-folder", "--json"])).json;
  assert.ok(findings.length > 1000 && findings.every(({ fix }) => fix));
});
