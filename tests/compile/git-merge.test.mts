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
  // The order of merges must not be told by their time.
  const env = { ...process.env, GIT_COMMITTER_DATE: "1800000000 +0000" };
  const git = (...args) => execFileSync("git", [...identity, ...args], { cwd: vault.root, env, stdio: "pipe" });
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
  return { vault, git, run, commit, diverge };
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

const WAYS = {
  "a merge": (git) => git("merge", "--no-edit", "laptop"),
  "a rebase of the edits": (git) => git("rebase", "laptop"),
  "two rebases": (git) => {
    git("rebase", "laptop");
    git("switch", "laptop");
    git("commit", "--allow-empty", "--message", "Later");
    git("switch", "phone");
    git("rebase", "laptop");
  },
  "a rebase and an amendment": (git) => (git("rebase", "laptop"), git("commit", "--amend", "--message", "Reworded")),
  "a merge that is reverted and applied again": (git) => {
    git("merge", "--no-edit", "laptop");
    git("revert", "--no-edit", "--mainline", "1", "HEAD");
    git("revert", "--no-edit", "HEAD");
  },
  "a rebase of the compile": (git) => (git("switch", "laptop"), git("rebase", "phone")),
};
for (const [way, join] of Object.entries(WAYS)) {
  for (const lineEnd of ["\n", "\r\n"]) {
    test(`an edit and a deletion hold through ${way}, with ${JSON.stringify(lineEnd)}`, async (t) => {
      const { vault, git, run, commit } = await repository(t);
      await run("compile", "raw/Base.md", "raw/Phone.md");
      commit("2026-01-01");
      git("branch", "phone");
      await run("compile", "raw/Laptop.md");
      commit("2026-01-02");
      git("switch", "phone");
      vault.write(PAGE, vault.read(PAGE).replace(/ The Bridge is long, and The Bridge sways\.\S+/, ""));
      commit("2026-01-03");
      vault.write(PAGE, vault.read(PAGE).replace("a toll.[", "no toll.["));
      commit("2026-01-04");
      join(git);
      vault.write(PAGE, vault.read(PAGE).replaceAll("\n", lineEnd));
      assert.match(vault.read(PAGE), /^The Bridge opened.*is long/m, "git brings the deleted sentence back");
      assert.equal((await vault.run(["status", "--json"])).json.doubled[0].path, PAGE);

      await run("compile");
      const page = vault.read(PAGE);
      const facts = ["opened in 2020", "is long", "a toll", "no toll", "sways", "is red"];
      assert.deepEqual(
        facts.map((fact) => page.split(/^---|^\[\^/m)[2].split(fact).length - 1),
        [1, 0, 0, 1, 0, 1],
        page,
      );
      assert.deepEqual(new Set(page.match(/\r?\n/g)), new Set([lineEnd]));
      assert.deepEqual((await vault.run(["status", "--json"])).json.doubled, []);
    });
  }
}

/** Both devices have the page with a paragraph of the person's below it, and the laptop is checked out. */
async function withOwnText(t, own) {
  const { vault, git, run, commit } = await repository(t);
  const edit = (...changes) => {
    vault.write(
      PAGE,
      changes.reduce((text, [old, words]) => text.replaceAll(old, words), vault.read(PAGE)),
    );
    commit("2026-01-01");
  };
  await run("compile", "raw/Base.md");
  edit(["\n\n[^", `\n\n${own}\n\n[^`]);
  git("branch", "phone");
  /** What a compile leaves of that text. */
  const mended = async () => {
    await run("compile", "raw/Base.md");
    return /\]\n\n(.*?)\n\n\[\^/s.exec(vault.read(PAGE))[1];
  };
  return { git, edit, mended };
}

test("sentences are neither lost nor doubled where both devices make the same merge and go on", async (t) => {
  const { git, edit, mended } = await withOwnText(
    t,
    "I went in May. It rained. We ate fish.\n\nIt was dear. It was slow.",
  );
  edit(["May", "June"], ["dear", "cheap"]);
  git("tag", "before");
  git("switch", "phone");
  edit(["fish", "crab"], [" It was slow.", ""]);
  git("switch", "laptop");
  git("merge", "--no-edit", "phone");
  await mended();
  edit(["rained", "snowed"]);
  git("switch", "phone");
  git("merge", "--no-edit", "before");
  edit(["crab.", "crab. Later."]);
  git("merge", "--no-edit", "laptop");
  assert.equal(await mended(), "I went in June. It snowed. We ate crab. Later.\n\nIt was cheap.");
});

test("what a merge left over stays out when a device builds on it after the other has mended it", async (t) => {
  const { git, edit, mended } = await withOwnText(t, "I went there in May. It rained all day. We ate some fish.");
  edit(["some fish", "some crab"]);
  git("switch", "phone");
  edit(["I went there in May. ", ""]);
  git("merge", "--no-edit", "laptop");
  git("switch", "laptop");
  git("merge", "phone");
  assert.equal(await mended(), "It rained all day. We ate some crab.");
  edit(["crab.", "crab. We went home."]);
  git("switch", "phone");
  edit(["rained", "snowed"]);
  git("merge", "--no-edit", "laptop");
  assert.equal(await mended(), "It snowed all day. We ate some crab. We went home.");
});

test("a deletion holds when a rebase drops its commit as empty", async (t) => {
  const { git, edit, mended } = await withOwnText(t, "- I went in May.\n- It rained.\n- We ate fish.");
  edit(["- We ate", "- It cleared.\n- We ate"]);
  git("switch", "phone");
  edit(["- It rained.\n", ""]);
  git("rebase", "laptop");
  assert.equal(git("rev-parse", "phone").toString(), git("rev-parse", "laptop").toString());
  assert.equal(await mended(), "- I went in May.\n- It cleared.\n- We ate fish.");
});

test("a sentence that one rebased commit edits and the next deletes stays out in both wordings", async (t) => {
  const { git, edit, mended } = await withOwnText(t, "I went in May. It rained. We ate fish.");
  edit(["May", "June"]);
  git("switch", "phone");
  edit(["fish", "crab"]);
  edit([" We ate crab.", ""]);
  git("rebase", "laptop");
  assert.equal(await mended(), "I went in June. It rained.");
});

test("a merge that was reverted is not redone", async (t) => {
  const { git, edit, mended } = await withOwnText(t, "I went in May. It rained. We ate fish.");
  edit([" We ate fish.", ""]);
  git("switch", "phone");
  edit(["May", "June"]);
  git("merge", "--no-edit", "laptop");
  git("revert", "--no-edit", "--mainline", "1", "HEAD");
  assert.equal(await mended(), "I went in June. It rained. We ate fish.");
});
