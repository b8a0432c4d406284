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

test("--review shows each change with its quote, and writes only once it is accepted", { skip }, async (t) => {
  const { vault, start } = await withModel(t, REPORT);
  const answering = (answer) => {
    const wrapper = ["bash", "-c", 'exec script --quiet --return --command "${*@Q}" /dev/null', "-"];
    const { child, done } = start(["--review"], { wrapper });
    let shown = "";
    child.stdout.on("data", function look(chunk) {
      if (!(shown += chunk).includes("[r]eject:")) return;
      child.stdout.off("data", look);
      child.stdin.write(`${answer}\n`);
    });
    return done;
  };
  assert.match((await answering("r")).stdout, /“The Halvorsen Bridge opened in 2020\.”/);
  assert.deepEqual(vault.files(), REPORT);
  assert.equal((await answering("a")).exit, 0);
  assert.match(vault.read(BRIDGE), /opened in 2020\.\[\^/);
});
