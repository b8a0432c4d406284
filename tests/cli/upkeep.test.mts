// Watching, commits, the workflow and the section for agents.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { parse } from "yaml";
import { withSection } from "../../cli/marked-section.mts";
import { startCli, temporaryVault } from "../support/cli.mts";
import { repository } from "../support/git.mts";
import { AUDIT, BRIDGE, REPORT, withModel } from "./harness.mts";

test("--commit takes our files, and leaves a person's work as it was", async (t) => {
  const { vault, compile } = await withModel(t, { ...REPORT, "Diary.md": "One.\n" });
  assert.match((await compile(["--commit"])).json.error.message, /git init/);
  const git = repository(vault.root);
  vault.write(".gitignore", ".obsidian\n");
  vault.write("wiki/Mine.md", "My own page.\n");
  git("add", "Diary.md");
  vault.write("Diary.md", "One. Two.\n");
  const theirs = git("status", "--porcelain", "-uall");

  assert.equal((await compile(["--commit"])).exit, 0);
  assert.equal(git("log", "--format=%s"), "Compile Report");
  assert.ok(git("ls-tree", "-r", "--name-only", "HEAD").split("\n").includes(BRIDGE));
  assert.equal(git("status", "--porcelain", "-uall"), theirs);
  assert.equal(git("show", ":Diary.md"), "One.");

  vault.write(BRIDGE, `${vault.read(BRIDGE)}\nI drove over it.\n`);
  vault.write("raw/Audit.md", AUDIT["raw/Audit.md"]);
  assert.match((await compile(["--commit"])).stderr, /Halvorsen Bridge\.md had uncommitted changes/);
  assert.equal(git("log", "-1", "--format=%s"), "Compile Audit");
  assert.doesNotMatch(git("show", `HEAD:${BRIDGE}`), /I drove/);

  git("config", "user.name", "");
  const refused = await vault.run(["undo", "--commit", "--json"]);
  assert.deepEqual([refused.exit, refused.json.undone], [1, "Compile Audit"]);
  assert.match(refused.json.error.message, /git did not commit/);
  assert.equal(git("diff", "--cached", "--name-only"), "Diary.md");
});

test("--watch compiles what arrives and what changes, until it is stopped", async (t) => {
  const { vault, start } = await withModel(t, REPORT);
  const { child, done } = start(["--watch", "--settle", "0"]);
  t.after(() => child.kill("SIGKILL"));
  // Listing every file would meet those that a commit is just renaming.
  const page = () => (existsSync(join(vault.root, BRIDGE)) ? vault.read(BRIDGE) : "");
  const until = async (pattern) => {
    for (let tries = 0; !pattern.test(page()); tries++) {
      assert.ok(tries < 2400 && child.exitCode === null, `The page never matched ${pattern}`);
      await sleep(50);
    }
  };
  await until(/657 million/);
  vault.write("raw/later/Audit.md", AUDIT["raw/Audit.md"]);
  await until(/a year late/);
  vault.write("raw/Report.md", REPORT["raw/Report.md"].replace("657", "658"));
  await until(/658 million/);
  child.kill("SIGINT");
  const { exit, stdout } = await done;
  assert.equal(exit, 0);
  assert.equal(
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)).length,
    3,
  );
});

test("--watch stops at a rejected key", async (t) => {
  const { compile } = await withModel(t, REPORT);
  const { exit, stdout } = await compile(["--watch"], { env: { OPENAI_COMPATIBLE_API_KEY: "wrong" } });
  assert.deepEqual([exit, JSON.parse(stdout.trim().split("\n").at(-1)).error.code], [1, "auth"]);
});

test("the workflow passes actionlint, and its steps compile, push and lint", async (t) => {
  const folder = "my 'notes' $HOME";
  const { root, read } = temporaryVault(t, { [`${folder}/raw/Report.md`]: REPORT["raw/Report.md"] });
  const git = repository(root);
  const write = (...args) => startCli(["workflow", "--json", "--vault", join(root, folder), ...args]).done;
  const actionlint = () => {
    const { error, status, stdout } = spawnSync("actionlint", [], { cwd: root, encoding: "utf8" });
    const skip = error && !process.env.CI && "actionlint is not installed";
    return t.test("actionlint", { skip }, () => assert.equal(status, 0, error?.message ?? stdout));
  };

  const hosted = await write("--model", "anthropic:claude", "--max-tokens", "9000", "--package", "./catena.tgz");
  assert.match(hosted.json.workflow, /ANTHROPIC_API_KEY: \$\{\{ secrets\.ANTHROPIC_API_KEY \}\}/);
  assert.equal(existsSync(join(root, ".github/catena.mjs")), false);
  await actionlint();
  assert.match((await write("--model", "ollama:gemma3")).json.error.message, /cannot reach/);
  const judged = (judge) => write("--model", "anthropic:claude", "--effort", "high", "--judge", judge, "--dry-run");
  const { steps } = parse((await judged("openai:gpt")).json.workflow).jobs.wiki;
  const { JUDGE, EFFORT, OPENAI_API_KEY } = steps.find(({ name }) => name === "Compile").env;
  assert.deepEqual([JUDGE, EFFORT, OPENAI_API_KEY], ["openai:gpt", "high", "${{ secrets.OPENAI_API_KEY }}"]);
  assert.match((await judged("ollama:gemma3")).json.error.message, /cannot reach the judge/);
  assert.equal((await write("--model", "builtin")).json.error.code, "conflict");
  assert.equal((await write("--model", "builtin", "--force", "--github-wiki")).exit, 0);
  await actionlint();

  const remote = temporaryVault(t).root;
  git("init", "--quiet", "--bare", remote);
  git("add", ".");
  git("commit", "--quiet", "--message=Add a source");
  git("push", "--quiet", "--set-upstream", remote, "main");
  // A folder stands in for GitHub, with a wiki tab whose first page was made by hand.
  const [hub, first] = [temporaryVault(t).root, temporaryVault(t, { "Home.md": "Welcome.\n" }).root];
  const tab = join(hub, "notes.wiki.git");
  const byHand = repository(first);
  byHand("add", ".");
  byHand("commit", "--quiet", "--message=Start the wiki");
  byHand("clone", "--quiet", "--bare", first, tab);
  const runner = {
    RUNNER_TEMP: hub,
    GITHUB_SERVER_URL: hub,
    GITHUB_REPOSITORY: "notes",
    GIT_CONFIG_GLOBAL: join(hub, "gitconfig"),
  };
  const { env, jobs } = parse(read(".github/workflows/catena.yml"));
  const runStep = (step, more = {}) =>
    execFileSync("bash", ["-ec", step.run], {
      cwd: root,
      env: { ...process.env, ...runner, ...env, ...step.env, ...more },
      stdio: "pipe",
    });
  for (const step of jobs.wiki.steps.filter(({ run }) => run)) runStep(step);
  assert.match(git("--git-dir", remote, "show", `main:${folder}/wiki/index.md`), /Halvorsen Bridge/);
  assert.match(git("--git-dir", tab, "show", "HEAD:Home.md"), /\[Halvorsen Bridge\]\(Halvorsen-Bridge\)/);

  const publish = () => runStep(jobs.wiki.steps.at(-1), { RUNNER_TEMP: temporaryVault(t).root });
  publish();
  byHand("pull", "--quiet", tab, "HEAD");
  writeFileSync(join(first, "Home.md"), "Mine.\n");
  byHand("commit", "--quiet", "--all", "--message=Edit the first page");
  byHand("push", "--quiet", tab, "HEAD");
  assert.throws(publish, /Home\.md/);
  assert.equal(git("--git-dir", tab, "show", "HEAD:Home.md"), "Mine.");
});

test("agents keeps one section in the file that is there", async (t) => {
  const vault = temporaryVault(t, { "CLAUDE.md": "# Mine\n" });
  assert.deepEqual((await vault.run(["agents", "--json"])).json.changed, ["CLAUDE.md"]);
  assert.match(vault.read("CLAUDE.md"), /^# Mine\n\n<!-- catena-wiki:start -->[^]*`wiki\/index\.md`/);
  assert.deepEqual((await vault.run(["agents", "--json"])).json.changed, []);

  const edited = vault.read("CLAUDE.md").replace("- Cite", "- Mine.\n- Cite");
  vault.write("CLAUDE.md", edited);
  assert.match((await vault.run(["agents", "--json"])).json.error.message, /has your changes/);
  assert.equal(vault.read("CLAUDE.md"), edited);
});

test("agents --skill writes an Agent Skill, and keeps what a person added to it", async (t) => {
  const vault = temporaryVault(t);
  const [path, other] = (await vault.run(["agents", "--skill", "--json"])).json.changed;
  assert.deepEqual([path, other], [".claude/skills/catena-wiki/SKILL.md", ".agents/skills/catena-wiki/SKILL.md"]);
  assert.equal(parse(vault.read(path).split("---")[1]).name, "catena-wiki");
  vault.write(path, `${vault.read(path)}Mine.\n`);
  assert.deepEqual((await vault.run(["agents", "--skill", "--json"])).json.changed, []);
});

test("the section changes no other byte, however the file was saved", () => {
  const section = (word) => `<!-- catena-wiki:start -->\n${word}\n<!-- catena-wiki:end -->`;
  const wide = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
  const savers = [
    (text) => Buffer.from(`\ufeff${text}`),
    (text) => Buffer.from(text.replaceAll("\n", "\r\n"), "latin1"),
    (text) => Buffer.from(text.replaceAll("\n", "\r")),
    wide,
    (text) => wide(text).swap16(),
  ];
  for (const save of savers) {
    assert.deepEqual(withSection(save("Café\nTea"), section("New"), "A.md"), save(`Café\nTea\n\n${section("New")}\n`));
    const around = (word) => save(`Café\n${section(word)}\nTea`);
    assert.deepEqual(withSection(around("Old"), section("New"), "A.md"), around("New"));
    assert.throws(() => withSection(save("<!-- catena-wiki:start -->\nMine"), section("New"), "A.md"), /Mend/);
  }
});
