import assert from "node:assert/strict";
import { existsSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { temporaryVault } from "../support/cli.mts";
import { assertConformant } from "./bundle.mts";
import { WIKI } from "./wiki.mts";

test("graph and path read any folder and leave it untouched", async (t) => {
  const notes = { "A.md": "Meet [[B]].\n", "B.md": "It knows [C](C.md).\n", "C.md": "", "D.md": "" };
  const vault = temporaryVault(t, notes);
  const { communities, hubs, modularity } = (await vault.run(["graph", "--json"])).json;
  assert.deepEqual(communities, [
    { label: "B", pages: ["B.md", "A.md", "C.md"] },
    { label: "D", pages: ["D.md"] },
  ]);
  assert.deepEqual([hubs[0].path, modularity], ["B.md", 0]);
  assert.match((await vault.run(["path", "a", "C"])).stdout, /Meet B\. \(A\.md:1\)\n.*\n {2}It knows C\. \(B\.md:1\)/);
  assert.deepEqual([vault.files(), existsSync(join(vault.root, ".obsidian"))], [notes, false]);
  assert.deepEqual((await vault.run(["graph", "--report", "--json"])).json.changed, ["wiki/Graph report.md"]);
});

test("a folder export replaces and removes only its own unchanged files", async (t) => {
  const [vault, out] = [temporaryVault(t, WIKI), temporaryVault(t, { "mine.txt": "Mine." })];
  const run = (...flags) => vault.run(["export", "okf", out.root, "--json", ...flags]);
  assert.equal((await run("--dry-run")).json.pages, 7);
  assert.deepEqual(out.files(), { "mine.txt": "Mine." });
  await run();
  assertConformant(out.files());

  vault.write("wiki/Kelp.md", "A brown seaweed.\n");
  rmSync(join(vault.root, "wiki/Trap.md"));
  assert.deepEqual((await run()).json.removed, ["Trap.md", "kelp.svg"]);
  assert.match(out.read("Kelp.md"), /brown/);

  out.write("Seal.md", "My edit.");
  const [before, refused] = [out.files(), await run()];
  assert.deepEqual([refused.exit, refused.json.error.code, out.files()], [1, "conflict", before]);
  assert.deepEqual((await run("--force")).json.overwritten, [join(out.root, "Seal.md")]);
  assert.equal(out.read("mine.txt"), "Mine.");
});

test("a file export replaces only itself", async (t) => {
  const [vault, out] = [temporaryVault(t, WIKI), temporaryVault(t)];
  const run = (topic) => vault.run(["export", "pack", join(out.root, "pack.md"), "--topic", topic]);
  assert.deepEqual([(await run("seal")).exit, (await run("Orbis")).exit], [0, 0]);
  out.write("pack.md", out.read("pack.md").replace("# Orbis", "# Orbis, annotated"));
  const refused = await run("seal");
  assert.match(refused.stderr, /would overwrite .*pack\.md.*--force/);
  assert.match(out.read("pack.md"), /annotated/);
});

test("an export stays out of the pages and sources, and inside its folder", async (t) => {
  const [vault, out, other] = [temporaryVault(t, WIKI), temporaryVault(t), temporaryVault(t)];
  for (const args of [
    ["okf", "wiki/out"],
    ["okf", "."],
    ["site", "raw/Report.md", "--force"],
    ["pdf", "x"],
    ["pack", "x"],
  ]) {
    assert.equal((await vault.run(["export", ...args])).exit, 2, args.join(" "));
  }
  assert.deepEqual(vault.files(), WIKI);
  symlinkSync(join(other.root, "target.md"), join(out.root, "Seal.md"));
  assert.equal((await vault.run(["export", "okf", out.root, "--force"])).exit, 1);
  assert.deepEqual(other.files(), {});
});
