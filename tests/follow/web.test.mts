// Following a feed and a git repository through the built command line.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { nodeSystem } from "../../cli/system.mts";
import { outsideFiles } from "../../plugin/host/outside-files.ts";
import { isInCheckout, nodeGit } from "../../plugin/sources/git.ts";
import { temporaryVault } from "../support/cli.mts";
import { repository } from "../support/git.mts";
import { AT_ONCE, assertCancels, feedOf, followingVault, startServer } from "./support.mts";

const RIVER = "wiki/entities/Tana River.md";

test("a followed feed reaches a cited page, and a second refresh changes nothing", async (t) => {
  const entries = { Ice: "The Tana River freezes in November. The Tana River thaws in May." };
  const site = await startServer(t, () => ({ body: feedOf(entries) }));
  const { vault, run, compile, assertSettled } = await followingVault(t);
  assert.match((await vault.run(["refresh"])).stdout, /^Nothing is followed/);
  assert.match(
    (await vault.run(["follow", `${site.url}/feed`])).stdout,
    /^Following http.*\nadded +raw\/River news\/Ice\.md\n/,
  );
  await compile();
  assert.match(vault.read(RIVER), /\[\[.*Ice.*\]\]: “The Tana River freezes in November\./);
  await assertSettled();

  Object.assign(entries, { Ice: "The Tana River freezes in October.", Fish: "The Tana River is rich in salmon." });
  const { added, updated } = await run("refresh");
  assert.deepEqual([added, updated], [["raw/River news/Fish.md"], ["raw/River news/Ice.md"]]);
  assert.match((await vault.run(["follow"])).stdout, /\/feed +River news\n$/);
  await run("unfollow", "River news");
  assert.deepEqual((await run("follow")).entries, []);
  assert.match(vault.read("raw/River news/Ice.md"), /October/);
});

test("a followed repository reaches a cited page, and a second refresh changes nothing", async (t) => {
  const project = temporaryVault(t, {
    "README.md": "Tides predicts the height of the sea at any harbour.",
    "moon/phase.py": "# Computes the phase of the moon from a date.\ndef phase(date): pass\n",
  });
  symlinkSync(join(temporaryVault(t, { "own.py": "# PRIVATE\n" }).root, "own.py"), join(project.root, "moon/link.py"));
  const git = repository(project.root);
  git("add", ".");
  git("commit", "--quiet", "--message=Start");
  project.write("moon/draft.py", "# Not committed.\n");
  const TMPDIR = temporaryVault(t).root;
  const { vault, run, compile, assertSettled } = await followingVault(t, { TMPDIR });
  const { added } = await run("follow", project.root);
  const copy = added.find((path) => path.endsWith("(code)/moon.md"));
  assert.doesNotMatch(vault.read(copy), /Not committed|PRIVATE/);
  await compile();
  const [, page] = Object.entries(vault.files()).find(([path]) => /^wiki\/code\/.* › moon\.md$/.test(path));
  assert.match(page, /\]\]: “.*Computes the phase of the moon/);
  await assertSettled();

  git("add", ".");
  git("commit", "--quiet", "--message=Add a draft");
  assert.deepEqual((await run("refresh")).updated, [copy]);
  assert.match((await vault.run(["follow", `git:${project.root}#none`])).stderr, /has no branch called none/);
  assert.match((await vault.run(["follow", TMPDIR], { env: { TMPDIR } })).stderr, /cannot be fetched \(fatal: /);
  assert.deepEqual(readdirSync(TMPDIR), []);
});

test("the plugin's way of reading a checkout reaches nothing else, and nothing once it is deleted", async (t) => {
  const project = temporaryVault(t, { "src/a.py": "# Counts cars.\n" });
  const git = repository(project.root);
  git("add", ".");
  git("commit", "--quiet", "--message=Start");
  const [{ checkOut, deleteCheckout }, { browse, load }] = [nodeGit(nodeSystem), outsideFiles(await nodeSystem())];
  const { folder, commit } = await checkOut({ address: project.root });
  assert.deepEqual(await browse(`${folder}/src`), [{ name: "a.py", is_folder: false }]);
  assert.equal(new TextDecoder().decode(await load(`${folder}/src/a.py`, 100)), "# Counts cars.\n");
  await assert.rejects(load(`${folder}/src/a.py`, 5), { code: "too_large" });
  assert.deepEqual([folder, `${folder}/src`, `${folder}/../x`, `${folder}x`].map(isInCheckout), [
    true,
    true,
    false,
    false,
  ]);
  await deleteCheckout(folder);
  assert.deepEqual([isInCheckout(folder), await browse(folder)], [false, null]);
  assert.equal(await checkOut({ address: project.root, known: commit }), null);
});

test("a repository's redirect is not followed, and its address is tried with .git", async (t) => {
  const project = temporaryVault(t, { "a.py": "# Counts cars.\n" });
  const git = repository(project.root);
  git("add", ".");
  git("commit", "--quiet", "--message=Start");
  const site = await startServer(t, ({ method, url, body }) => {
    if (!url.pathname.startsWith("/cars.git/")) return { status: 301, body: "", headers: { location: "/elsewhere" } };
    const serve = (...args) =>
      execFileSync("git", ["upload-pack", "--stateless-rpc", ...args, project.root], { input: body });
    const headers = {
      "content-type": `application/x-git-upload-pack-${method === "GET" ? "advertisement" : "result"}`,
    };
    const opening = Buffer.from("001e# service=git-upload-pack\n0000");
    return { headers, body: method === "GET" ? Buffer.concat([opening, serve("--advertise-refs")]) : serve() };
  });
  const { run } = await followingVault(t);
  assert.ok((await run("follow", `git:${site.url}/cars`)).added.includes("raw/cars (code)/top level.md"));
  assert.ok(site.asked.every(({ url }) => url.pathname.startsWith("/cars")));
});

for (const [what, args] of Object.entries({
  page: ["add", "/slow"],
  feed: ["follow", "/slow"],
  repository: ["follow", "/slow.git"],
})) {
  test(`cancelling ends the wait for a ${what} that hangs`, AT_ONCE, async (t) => {
    const site = await startServer(t, () => ({}));
    await assertCancels(temporaryVault(t), [args[0], site.url + args[1]], site.waiting);
    await site.hungUp;
  });
}
