// What decides which sources and sentences land: a topic, a judge, and a person at a terminal.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { BRIDGE, REPORT, withModel } from "./harness.mts";

test("--topic compiles only the sources about it, into a folder with its own index", async (t) => {
  const { vault, compile } = await withModel(t, { ...REPORT, "raw/Tea.md": "Oolong is half oxidised.\n" });
  await compile(["--topic", "Bridge"]);
  assert.match(Object.keys(vault.files()).join("\n"), /^wiki\/bridge\/index\.md$/im);
  const { sources } = (await vault.run(["status", "--json"])).json;
  assert.deepEqual(
    sources.map(({ path, status }) => `${path} ${status}`),
    ["raw/Report.md compiled", "raw/Tea.md new"],
  );
});

test("--judge keeps out the sentence that the second model does not accept", async (t) => {
  const judges = new Set();
  const { vault, compile } = await withModel(t, REPORT, (call, reply) => {
    if (call.task !== "judge") return;
    judges.add(call.body.model);
    for (const [, number] of call.prompt.matchAll(/^Sentence (\d+): .*657 million/gm)) {
      reply.unsupported.push({ sentence: Number(number), reason: "The quote gives no cost." });
    }
  });
  await compile(["--judge", "compatible:second"]);
  assert.match(vault.read(BRIDGE), /opened in 2020\.\[\^/);
  assert.doesNotMatch(vault.read(BRIDGE), /657/);
  assert.deepEqual([...judges], ["second"]);
});

const skip = spawnSync("script", ["--version"]).status !== 0 && "it needs util-linux's script for a terminal";

const IN_TERMINAL = { wrapper: ["bash", "-c", 'exec script --quiet --return --command "${*@Q}" /dev/null', "-"] };

function typing({ child, done }, keys) {
  let shown = "";
  child.stdout.on("data", function look(chunk) {
    if (!(shown += chunk).includes("[r]eject:")) return;
    child.stdout.off("data", look);
    child.stdin.write(keys);
  });
  return done;
}

test("--review shows each change with its quote, and writes only once it is accepted", { skip }, async (t) => {
  const { vault, start } = await withModel(t, REPORT);
  const answering = (answer) => typing(start(["--review"], IN_TERMINAL), `${answer}\n`);
  assert.match((await answering("r")).stdout, /“The Halvorsen Bridge opened in 2020\.”/);
  assert.deepEqual(vault.files(), REPORT);
  assert.equal((await answering("a")).exit, 0);
  assert.match(vault.read(BRIDGE), /opened in 2020\.\[\^/);
});

test("a review that was left holds its source until `review` has shown it again", { skip }, async (t) => {
  const { vault, server, model, env, start, compile } = await withModel(t, REPORT);
  const leave = async () => assert.notEqual((await typing(start(["--review"], IN_TERMINAL), "\x03")).exit, 0);
  await leave();
  assert.deepEqual((await vault.run(["review", "--discard", "--json"])).json, { discarded: ["raw/Report.md"] });
  assert.match((await vault.run(["review"])).stdout, /No review is waiting/);

  await leave();
  const calls = server.calls.length;
  assert.match((await vault.run(["status"])).stdout, /Waiting for your review.*\n +raw\/Report\.md \(compile\)/);
  assert.equal((await compile()).json.sources[0].status, "held");
  const refused = await vault.run(["review"]);
  assert.deepEqual([refused.exit, /needs a terminal/.test(refused.stderr), vault.files()], [2, true, REPORT]);

  assert.equal((await typing(vault.start(["review", ...model], { ...IN_TERMINAL, env }), "a\n")).exit, 0);
  assert.match(vault.read(BRIDGE), /opened in 2020\.\[\^/);
  // Only the overview is written after a review.
  assert.ok(server.calls.slice(calls).every(({ task }) => task !== "plan" && task !== "write"));
});
