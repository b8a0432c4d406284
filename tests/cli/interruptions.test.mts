// The real CLI is killed, cancelled, raced and run out of disk. The wiki is always in its old state or its new one.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { temporaryVault } from "../support/cli.mts";
import { assertValidWiki } from "../support/valid-wiki.mts";
import { AUDIT, BRIDGE, REPORT, withModel } from "./harness.mts";

const skip = process.platform === "win32";
const faulty = (FAULT, env = {}) => ({
  env: { ...env, FAULT },
  nodeOptions: ["--import", new URL("disk-faults.mjs", import.meta.url).href],
});

/** A wiki of one source with a second one waiting, both states, and the files that the second compile writes. */
async function beforeAndAfter(t) {
  const { vault, model, env, compile } = await withModel(t, REPORT);
  await compile();
  vault.write("raw/Audit.md", AUDIT["raw/Audit.md"]);
  const copy = () => {
    const other = temporaryVault(t);
    cpSync(vault.root, other.root, { recursive: true });
    return { ...other, compile: (fault) => other.run(["compile", ...model, "--json"], faulty(fault, env)) };
  };
  const [finished, trace] = [copy(), temporaryVault(t)];
  await finished.compile(`trace:${join(trace.root, "writes")}`);
  return { copy, before: vault.files(), after: finished.files(), writes: trace.read("writes").trim().split("\n") };
}

describe("a compile that is stopped at each of its writes in turn", { skip }, () => {
  test("by SIGKILL or a full disk is reversed or complete at the next start", async (t) => {
    const { copy, before, after, writes } = await beforeAndAfter(t);
    // The overview follows the source in a commit of its own, so the source alone is a whole state too.
    const pages = (files) => ({
      ...files,
      "wiki/overview.md": "",
      "wiki/log.md": files["wiki/log.md"].includes("| Audit"),
    });
    const isWhole = (files) => isDeepStrictEqual(files, before) || isDeepStrictEqual(pages(files), pages(after));
    let torn = 0;
    for (let write = 1; write <= writes.length; write++) {
      const [killed, full] = [copy(), copy()];
      const [death, refusal] = await Promise.all([killed.compile(`kill:${write}`), full.compile(`full:${write}`)]);
      assert.equal(death.signal, "SIGKILL");
      if (refusal.exit !== 0) assert.match(refusal.json.error.message, /disk is full/);
      const wasTorn = killed.read(BRIDGE) !== before[BRIDGE] && !killed.read("wiki/index.md").includes("Audit");
      await Promise.all([killed.run(["status"]), full.run(["status"])]);
      assert.ok(isWhole(killed.files()), `Killed at ${writes[write - 1]}`);
      assert.ok(isWhole(full.files()), `Full at ${writes[write - 1]}`);
      if (wasTorn && torn++ === 0) {
        assert.equal((await killed.compile("none")).exit, 0);
        assert.equal(killed.read(BRIDGE), after[BRIDGE]);
      }
    }
    assert.ok(torn > 0, "No kill fell between two pages");
  });
});

test("a read-only disk is named, loses nothing, and can still be read", async (t) => {
  const { vault, compile } = await withModel(t, REPORT);
  await compile();
  vault.write("raw/Audit.md", AUDIT["raw/Audit.md"]);
  const before = vault.files();
  const { exit, json } = await compile([], faulty("readonly"));
  assert.deepEqual([exit, json.error.code], [1, "io"]);
  assert.match(json.error.message, /read-only/);
  assert.equal((await vault.run(["status"], faulty("readonly"))).exit, 0);
  assert.deepEqual(vault.files(), before);
});

test("two commands at once take turns, and neither loses the other's work", async (t) => {
  // Neither gets its pages until both have asked, so both start from the same empty wiki.
  let release;
  const bothAsked = new Promise((resolve) => (release = resolve));
  let asked = 0;
  const { vault, compile } = await withModel(t, { ...REPORT, ...AUDIT }, async ({ task }) => {
    if (task === "write" && ++asked === 2) release();
    if (task === "write") await bothAsked;
  });
  const trace = temporaryVault(t);
  const options = faulty(`trace:${join(trace.root, "writes")}`);
  const results = await Promise.all([compile(["raw/Report.md"], options), compile(["raw/Audit.md"], options)]);
  for (const { exit, stdout } of results) assert.equal(exit, 0, stdout);

  let committing;
  for (const [, pid, file] of trace.read("writes").matchAll(/^(\d+) (.*)$/gm)) {
    if (file.endsWith("journal.json")) committing = pid;
    else if (file.startsWith(join(vault.root, "wiki"))) assert.equal(pid, committing, file);
  }
  assertValidWiki(vault.files(), { ...REPORT, ...AUDIT });
  assert.match(vault.read(BRIDGE), /657 million/);
  assert.match(vault.read(BRIDGE), /a year late/);
});

test("Ctrl-C keeps what is finished, and --resume does the rest", { skip }, async (t) => {
  // A window holds six sources at this context, so the report has the second to itself.
  const piers = [1, 2, 3, 4, 5].map((pier) => [`raw/Pier ${pier}.md`, `The Halvorsen Bridge has a pier ${pier}.\n`]);
  let running;
  const { vault, start, compile } = await withModel(
    t,
    { ...REPORT, ...AUDIT, ...Object.fromEntries(piers) },
    ({ prompt }) => {
      if (!running || !prompt.includes("salmon")) return undefined;
      running.child.kill("SIGINT");
      return { mishap: "hang" };
    },
  );
  running = start();
  const { exit, json } = await running.done;
  running = undefined;
  assert.deepEqual([exit, json.error.code], [1, "cancelled"]);
  assert.deepEqual((await vault.run(["status", "--json"])).json.queued, ["raw/Report.md"]);
  assert.match(vault.read(BRIDGE), /a year late/);
  assert.equal((await compile(["--resume"])).exit, 0);
  assert.match(vault.read(BRIDGE), /657 million/);
});
