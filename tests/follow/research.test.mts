// Research through the built command line: nothing is sent or fetched that a person has not chosen.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { withModel } from "../cli/harness.mts";
import { temporaryVault } from "../support/cli.mts";
import { TAVILY_KEY, startSearch } from "./search-service.mts";

const PROPOSED = ["Tana ice", "Tana thaw & salmon"];

async function open(t) {
  const search = await startSearch(t);
  const own = await withModel(t, {}, ({ task }) =>
    task === "research" ? JSON.stringify({ queries: PROPOSED }) : undefined,
  );
  const args = [
    "research",
    "When does the Tana freeze?",
    "--search",
    "searxng",
    "--search-url",
    search.url,
    ...own.model,
  ];
  return { ...own, search, args };
}

test("without a terminal it only proposes, and with --yes and --take it saves the page itself", async (t) => {
  const { vault, env, compile, search, args } = await open(t);
  assert.equal((await vault.run(["research", "Why?"])).exit, 2);
  assert.match((await vault.run(args, { env })).stdout, /^Tana ice\nTana thaw & salmon\n\nNothing was sent/);
  assert.deepEqual(search.queries, []);

  assert.match(
    (await vault.run([...args, "--yes"], { env })).stdout,
    / 2\. Fish <b>& chips\n.*\n.*\nNothing was saved/,
  );
  assert.deepEqual([search.queries, search.site.asked, vault.files()], [PROPOSED, [], {}]);
  const { json } = await vault.run([...args, "--yes", "--take", "1", "--json"], { env });
  assert.deepEqual([json.added, search.site.asked.length], [["raw/Ice.md"], 1]);
  assert.doesNotMatch(vault.read("raw/Ice.md"), /excerpt/);
  assert.equal((await vault.run(["spend", "--json"])).json.total.calls, 3);
  await compile();
  assert.match(vault.read("wiki/entities/Tana River.md"), /\]\]: “The Tana River freezes in November\./);
});

const skip = spawnSync("script", ["--version"]).status !== 0 && "it needs util-linux's script for a terminal";

test("on a terminal, the queries can be replaced and the results are chosen", { skip }, async (t) => {
  const { vault, env, search, args } = await open(t);
  const wrapper = ["bash", "-c", 'exec script --quiet --return --command "${*@Q}" /dev/null', "-"];
  const { child, done } = vault.start(args, { env, wrapper });
  const answers = [
    ["Send them?", "e river ice; salmon"],
    ["  salmon\r\n", "y"],
    ["Save which?", "7"],
    ["from 1 to 2", "2"],
  ];
  let shown = "";
  child.stdout.on("data", (chunk) => {
    shown += chunk;
    const at = answers[0] ? shown.indexOf(answers[0][0]) : -1;
    if (at >= 0 && /\] /.test(shown.slice(at))) child.stdin.write(`${answers.shift()[1]}\n`);
  });
  assert.equal((await done).exit, 0, shown);
  assert.deepEqual(
    [search.queries, search.site.asked.map(({ url }) => url.pathname)],
    [["river ice", "salmon"], ["/1"]],
  );
});

test("Tavily gets its key, and a missing or wrong one is named", async (t) => {
  const search = await startSearch(t);
  const vault = temporaryVault(t);
  const args = [
    "research",
    "Tana ice",
    "--as-typed",
    "--search",
    "tavily",
    "--search-url",
    search.url,
    "--take",
    "all",
    "--json",
  ];
  const run = async (TAVILY_API_KEY) => (await vault.run(args, { env: { TAVILY_API_KEY } })).json;
  assert.match((await run("")).error.message, /Put it in TAVILY_API_KEY/);
  assert.equal((await run("wrong")).error.code, "auth");
  assert.deepEqual([(await run(TAVILY_KEY)).added.length, search.queries], [2, ["Tana ice"]]);
  assert.ok(search.site.asked.every(({ headers }) => !headers.authorization));
});
