// The Node host on a real disk.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { nodeHost } from "../../cli/host.mts";
import { VaultFolder } from "../../cli/vault.mts";
import { STATE, temporaryVault } from "../support/cli.mts";

const bytes = (text) => new TextEncoder().encode(text);
const deadPid = () => spawnSync(process.execPath, ["--version"]).pid;

function open(t, files) {
  const vault = temporaryVault(t, files);
  const warnings = [];
  const folder = new VaultFolder(vault.root, (warning) => warnings.push(warning));
  const host = nodeHost(folder);
  const paths = async () => (await host.list()).map(({ path }) => path).sort();
  return { vault, folder, host, warnings, paths };
}

test("lists every file but hidden ones, and reads what is missing as null", async (t) => {
  const { host, paths } = open(t, { "a/b/Tea.md": "Tea", ".trash/Old.md": "", "a/.DS_Store": "", "Cup.png": "" });
  assert.deepEqual(await paths(), ["Cup.png", "a/b/Tea.md"]);
  const read = await host.read(["a/b/Tea.md", "No.md", "a/b", "Cup.png/x.md"]);
  assert.deepEqual(read, [Buffer.from("Tea"), null, null, null]);
});

test("writes and deletes only a file that holds what is expected", async (t) => {
  const { vault, host } = open(t, { "Tea.md": "Mine", "Empty.md": "" });
  assert.equal(await host.write("Tea.md", bytes("Older"), bytes("New")), false);
  assert.equal(await host.write("Tea.md", undefined, bytes("New")), false);
  assert.equal(await host.write("Empty.md", undefined, bytes("New")), false);
  assert.equal(await host.write("Tea.md", bytes("Older"), undefined), false);
  assert.equal(await host.write("Gone.md", bytes(""), bytes("New")), false);
  assert.deepEqual(vault.files(), { "Empty.md": "", "Tea.md": "Mine" });

  assert.equal(await host.write("Tea.md", bytes("Mine"), bytes("New")), true);
  assert.equal(await host.write("a/b/Cup.md", undefined, bytes("Cup")), true);
  assert.deepEqual(vault.files(), { "Empty.md": "", "Tea.md": "New", "a/b/Cup.md": "Cup" });
  assert.equal(await host.write("a/b/Cup.md", bytes("Cup"), undefined), true);
  assert.deepEqual(fs.readdirSync(vault.root).sort(), ["Empty.md", "Tea.md"]);
});

test("a private file stays private", { skip: process.platform === "win32" }, async (t) => {
  const { vault, host } = open(t, { "Tea.md": "Mine" });
  fs.chmodSync(join(vault.root, "Tea.md"), 0o600);
  await host.write("Tea.md", bytes("Mine"), bytes("New"));
  assert.equal(fs.statSync(join(vault.root, "Tea.md")).mode & 0o777, 0o600);
});

test("a decomposed name on disk is the same file to the core", async (t) => {
  const decomposed = "Café/Thé.md".normalize("NFD");
  const { vault, host, paths } = open(t, { [decomposed]: "Old" });
  assert.deepEqual(await host.read(["Café/Thé.md"]), [Buffer.from("Old")]);
  assert.deepEqual(await paths(), ["Café/Thé.md"]);
  assert.equal(await host.write("Café/Thé.md", bytes("Old"), bytes("New")), true);
  await host.write("Café/Milk.md", undefined, bytes("Milk"));
  assert.deepEqual(vault.files(), { [decomposed]: "New", ["Café/Milk.md".normalize("NFD")]: "Milk" });
});

test("no path leads out of the vault or into its hidden folders", async (t) => {
  const outer = temporaryVault(t, { "vault/Tea.md": "", "Outside.md": "Private" });
  const host = nodeHost(new VaultFolder(join(outer.root, "vault")));
  for (const path of ["../Outside.md", "a/../../Outside.md", join(outer.root, "Outside.md"), ""]) {
    await assert.rejects(host.read([path]), { code: "usage" });
    await assert.rejects(host.write(path, bytes("Private"), bytes("x")), { code: "usage" });
    await assert.rejects(host.writeState(path, bytes("x")), { code: "usage" });
  }
  await assert.rejects(host.write(".obsidian/app.json", undefined, bytes("x")), { code: "usage" });
  assert.deepEqual(outer.files(), { "Outside.md": "Private", "vault/Tea.md": "" });
});

test("symbolic links are reported and not followed", { skip: process.platform === "win32" }, async (t) => {
  const outside = temporaryVault(t, { "Secret.md": "Private" });
  const { vault, host, paths, warnings } = open(t, { "Tea.md": "" });
  fs.symlinkSync(outside.root, join(vault.root, "wiki"));
  fs.symlinkSync(join(outside.root, "Secret.md"), join(vault.root, "Link.md"));
  assert.deepEqual(await paths(), ["Tea.md"]);
  assert.match(warnings.join(), /wiki is a symbolic link/);
  await assert.rejects(host.read(["Link.md"]), /symbolic link/);
  await assert.rejects(host.write("wiki/New.md", undefined, bytes("x")), /symbolic link/);
  assert.deepEqual(outside.files(), { "Secret.md": "Private" });
});

test("a file in a folder's place is named as the cause", async (t) => {
  const { host } = open(t, { wiki: "A file" });
  await assert.rejects(host.write("wiki/Tea.md", undefined, bytes("x")), { code: "io", message: /Rename that file/ });
});

test("state lives in the plugin's folder", async (t) => {
  const { vault, host } = open(t);
  assert.deepEqual([await host.readState("history/1.json"), await host.listState("history")], [null, []]);
  await host.writeState("history/1.json", undefined);
  assert.deepEqual(fs.readdirSync(vault.root), []);
  await host.writeState("history/1.json", bytes("{}"));
  assert.equal(vault.read(`${STATE}/history/1.json`), "{}");
  assert.deepEqual(await host.listState("history"), ["1.json"]);
  await host.writeState("history/1.json", undefined);
  assert.deepEqual(await host.listState("history"), []);
});

test("a dead writer's temporary file is cleared away, and a living one's is not", async (t) => {
  const living = `wiki/.catena-${process.pid}-ab.tmp`;
  const { vault, host } = open(t, { [`wiki/.catena-${deadPid()}-ab.tmp`]: "", [living]: "" });
  await host.list();
  assert.deepEqual(Object.keys(vault.files()), [living]);
});

test("a holder is alive unless its process is known to be gone", async (t) => {
  const { host } = open(t);
  assert.match(host.holder(), /^pid-\d+-\w+$/);
  for (const holder of [host.holder(), `pid-${process.ppid}-ab`, "phone-ab"]) assert.ok(await host.isAlive(holder));
  for (const holder of [`pid-${deadPid()}-ab`, `pid-${process.pid}-earlier`]) assert.ok(!(await host.isAlive(holder)));
});

test("a typed path may be relative to the vault or absolute, but not outside", (t) => {
  const { vault, folder } = open(t, { "raw/Thé.md": "" });
  for (const typed of ["raw/Thé.md", "./raw//Thé.md".normalize("NFD"), join(vault.root, "raw", "Thé.md")]) {
    assert.equal(folder.pathOf(typed), "raw/Thé.md");
  }
  assert.equal(folder.pathOf("raw/"), "raw");
  assert.equal(folder.pathOf("raw/Deleted.md"), "raw/Deleted.md");
  assert.throws(() => folder.pathOf("../No such note.md"), { code: "usage", message: /outside the vault/ });
});
