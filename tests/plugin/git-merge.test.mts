// The plugin reads a vault's history with real git, which the test runs for the page.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { repository } from "../support/git.mts";
import { BRIDGE, REPORT, SOURCES, openWiki } from "./setup.mts";

async function lendGit({ page, vault }) {
  await page.exposeFunction("runGit", (args, input) => [...execFileSync("git", args, { cwd: vault, input })]);
  // As text, since the test runner's helpers for named functions do not exist in the page.
  await page.evaluate(`{
    const execFile = (file, args, options, done) => {
      const end = (input) => runGit(args, input).then((bytes) => done(null, new Uint8Array(bytes)), done);
      return { stdin: { on: () => ({ end }) } };
    };
    const modules = {
      child_process: { execFile },
      "fs/promises": { stat: async (path) => path === "/vault/.git" },
      path: { join: (...parts) => parts.join("/") },
      process: { env: {} },
    };
    window.require = (name) => modules[name];
    undefined;
  }`);
}

test("the home view names a deleted sentence that a merge brought back, and a compile takes it out", async (t) => {
  const late = "raw/Late.md";
  const files = { [REPORT]: SOURCES[REPORT], [late]: "The Halvorsen Bridge is red.\n", ".gitignore": ".obsidian\n" };
  const { obsidian, home, compile } = await openWiki(t, { files });
  const git = repository(obsidian.vault);
  const commit = () => (git("add", "--all"), git("commit", "--message", "Work"));
  await compile(REPORT);
  commit();
  const before = obsidian.read(BRIDGE);
  git("branch", "phone");
  obsidian.write(BRIDGE, before.replace(/^The .*657 million.*/m, "$& I drove over it."));
  commit();
  git("switch", "--quiet", "phone");
  obsidian.write(BRIDGE, before.replace(/^The .*657 million.*\n/m, ""));
  commit();
  git("merge", "--no-edit", "main");
  assert.match(obsidian.read(BRIDGE), /^The .*657 million/m);

  await obsidian.restart();
  await lendGit(obsidian);
  await obsidian.command("open-home");
  await home.getByText("Doubled by a merge").waitFor();
  await compile(late);
  assert.doesNotMatch(obsidian.read(BRIDGE), /657 million/);
  assert.match(obsidian.read(BRIDGE), /I drove over it/);
});
