// Two devices compile different sources into the same pages, and real git merges their work.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { temporaryVault } from "../support/cli.mts";
import { startModelServer } from "../support/model-server.mts";
import { scriptedModel } from "../support/scripted-model.mts";
import { assertValidWiki } from "../support/valid-wiki.mts";

const PAGE = "wiki/entities/Bridge.md";
const SOURCES = {
  "raw/Base.md": "The Bridge opened in 2020. The Bridge is long.\n",
  "raw/Laptop.md": "The Bridge is red. The Bridge carries trains.\n",
  "raw/Phone.md": "The Bridge sways. The Bridge has a toll.\n",
};

async function repository(t) {
  const server = await startModelServer(scriptedModel(["Bridge"]));
  t.after(() => server.close());
  const vault = temporaryVault(t, { ...SOURCES, ".gitignore": ".obsidian\n" });
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"];
  const git = (...args) => execFileSync("git", [...identity, ...args], { cwd: vault.root, stdio: "pipe" });
  const run = async (...args) => {
    const result = await vault.run([...args, "--model", "compatible:scripted", "--base-url", server.url("compatible")]);
    assert.equal(result.exit, 0, result.stderr);
  };
  const commit = (date) => {
    vault.write(PAGE, vault.read(PAGE).replace(/^updated: .*/m, `updated: ${date}`));
    git("add", "--all");
    git("commit", "--message", date);
  };
  git("init", "--initial-branch", "laptop");
  /** The devices share `base`. Then the laptop compiles its own source, and the phone runs `onPhone`. */
  const diverge = async (base, onPhone) => {
    await run("compile", ...base);
    commit("2026-01-01");
    git("branch", "phone");
    await run("compile", "raw/Laptop.md");
    commit("2026-01-02");
    git("switch", "phone");
    await run(...onPhone);
    commit("2026-01-03");
  };
  return { vault, git, run, diverge };
}

test("pages survive a git merge of two devices' compiles", async (t) => {
  const { vault, git, run, diverge } = await repository(t);
  await diverge(["raw/Base.md"], ["compile", "raw/Phone.md"]);
  git("merge", "--no-edit", "laptop");

  const { json: status } = await vault.run(["status", "--json"]);
  assert.deepEqual(
    [status.sources.map((source) => source.status), status.stale],
    [["compiled", "compiled", "compiled"], []],
  );
  assert.match(vault.read(PAGE), /carries trains\.\[\^/);

  await run("compile");
  for (const path of [PAGE, "wiki/overview.md"]) {
    assert.equal(vault.read(path).match(/^(updated:|<!-- catena 2)/gm).length, 2, vault.read(path));
  }

  // Both devices' blocks are still the compiler's: one device's go, the other's stay.
  await run("retract", "raw/Laptop.md");
  const files = Object.fromEntries(Object.entries(vault.files()).filter(([path]) => !path.startsWith(".git")));
  assertValidWiki(files, SOURCES);
  assert.doesNotMatch(
    Object.entries(files)
      .filter(([path]) => path.startsWith("wiki/"))
      .join(),
    /is red|trains/,
  );
  assert.match(files[PAGE], /has a toll\.\[\^/);
  await run("retract", "raw/Phone.md");
  assert.doesNotMatch(vault.read(PAGE), /toll|sways/);
});

for (const [ours, theirs] of [
  ["laptop", "phone"],
  ["phone", "laptop"],
]) {
  test(`a retraction holds when the ${ours} merges the ${theirs}'s work`, async (t) => {
    const { vault, git, run, diverge } = await repository(t);
    await diverge(["raw/Base.md", "raw/Phone.md"], ["retract", "raw/Phone.md"]);
    git("switch", ours);
    git("merge", "--no-edit", theirs);
    assert.match(vault.read(PAGE), /toll/, "the merge brings the retracted text back");

    await run("compile");
    const files = Object.fromEntries(Object.entries(vault.files()).filter(([path]) => !path.startsWith(".git")));
    assertValidWiki(files, SOURCES);
    for (const path of [PAGE, "wiki/overview.md", "wiki/index.md"]) assert.doesNotMatch(files[path], /toll|sways/);
    assert.match(files[PAGE], /carries trains\.\[\^/);
    assert.equal(files[PAGE].match(/is long\.\[\^/g).length, 1, files[PAGE]);
    assert.deepEqual((await vault.run(["status", "--json"])).json.stale, []);
  });
}
