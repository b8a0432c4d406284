// Unloading, traps, crashes, and another program at work in the same vault.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { watch } from "node:fs";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PLUGIN_FOLDER, skip } from "../obsidian/index.mts";
import { startCli } from "../support/cli.mts";
import { assertValidWiki } from "../support/valid-wiki.mts";
import { AUDIT, BRIDGE, KEY, REPORT, RIVER, SOURCES, SURVEY, gated, openWiki } from "./setup.mts";

/** Holds the plugin's next write of `path`. Resolves, once it is held, to what lets it through. */
function holdWrite({ machine }, path) {
  return new Promise((held) => {
    machine.beforeWrite = (written) => {
      if (written !== path) return;
      machine.beforeWrite = undefined;
      return new Promise(held);
    };
  });
}

/** The core panics, inside a future, when its host cannot tell the time. */
const breakClock = ({ page }) => page.workers()[0].evaluate("void (Date.now = () => NaN)");

function expectPanic(obsidian) {
  assert.match(obsidian.errors.splice(0).join(), /panicked/);
}

test(
  "unloading in the middle of a compile leaves no worker, request, timer, listener or element",
  { skip },
  async (t) => {
    const gate = gated(() => true);
    const { obsidian, compile } = await openWiki(t, { reply: gate.reply });
    const { page } = obsidian;
    await obsidian.command("history");
    await obsidian.command("compile-all");
    await obsidian.click("Compile", obsidian.dialog);
    await obsidian.until(() => gate.held.length > 0);
    await obsidian.command("rebuild-index");
    await obsidian.command("compile-topic");
    await obsidian.dialog.waitFor();

    await page.evaluate(() => standIn.disable());

    await gate.held[0].call.closed;
    await obsidian.until(() => page.workers().length === 0);
    assert.deepEqual(await page.evaluate(() => standIn.held()), { subscriptions: 1, timers: 0 });
    assert.equal(await page.locator("[class*=catena], .notice, .modal, .workspace-ribbon > *").count(), 0);

    gate.release();
    await page.evaluate(() => standIn.enable());
    await compile(REPORT);
    assertValidWiki(obsidian.files(), SOURCES);
    assert.ok(obsidian.exists(BRIDGE));
  },
);

test("a write that is cut short frees the lock, and is taken back at the next start", { skip }, async (t) => {
  const { obsidian, compile, press } = await openWiki(t);
  await compile(REPORT);
  const before = obsidian.files();
  const held = holdWrite(obsidian, BRIDGE);
  await press(AUDIT);
  const letThrough = await held;
  await obsidian.page.evaluate(() => standIn.disable());
  letThrough();
  await obsidian.until(() => readdirSync(join(obsidian.vault, PLUGIN_FOLDER, "locks")).length === 0);
  assert.notDeepEqual(obsidian.files(), before);

  await obsidian.restart();
  await obsidian.notices.getByText("Take back an interrupted operation").waitFor();
  assert.deepEqual(obsidian.files(), before);
});

test("a wasm trap fails only its own operation", { skip }, async (t) => {
  const gate = gated((call) => call.prompt.includes("a year late"));
  const { obsidian, compile, press } = await openWiki(t, { reply: gate.reply });

  await t.test("and the next one gets a new worker", async () => {
    const [first] = obsidian.page.workers();
    await breakClock(obsidian);
    await compile(REPORT);
    assert.match(await obsidian.notices.getByRole("alert").innerText(), /stopped unexpectedly/);
    assert.deepEqual(obsidian.files(), SOURCES);
    expectPanic(obsidian);

    await compile(REPORT);
    assert.ok(obsidian.exists(BRIDGE));
    await obsidian.until(() => obsidian.page.workers().length === 1 && obsidian.page.workers()[0] !== first);
  });

  await t.test("while a compile beside it goes on", async () => {
    await press(AUDIT);
    await obsidian.until(() => gate.held.length > 0);
    const trapping = obsidian.page.evaluate(() => {
      const { core } = standIn.plugin.catena;
      const { readState } = core.services;
      // More bytes than a wasm's memory can hold, once.
      core.services.readState = async () => ((core.services.readState = readState), { length: 2 ** 31 });
      return core.call("history", {});
    });
    await assert.rejects(trapping, /stopped unexpectedly/);
    gate.release();
    await obsidian.idle();
    assert.match(obsidian.read(BRIDGE), /a year late/);
    assertValidWiki(obsidian.files(), SOURCES);
    expectPanic(obsidian);
  });
});

/** Resolves once the process has claimed the lock again and again, and so has been refused it. */
async function triesForLock(obsidian, pid) {
  let claims = 0;
  const locks = watch(`${obsidian.vault}/${PLUGIN_FOLDER}/locks`, (_, name) => {
    if (name?.startsWith(`pid-${pid}-`)) claims++;
  });
  await obsidian.until(() => claims >= 12).finally(() => locks.close());
}

test("the plugin and the command line never interleave their writes", { skip }, async (t) => {
  const more = "raw/Tolls.md";
  const files = {
    ...SOURCES,
    [more]: "Crossing the Halvorsen Bridge is free of charge. Lorries may use the Halvorsen Bridge too.\n",
  };
  const { obsidian, compile, press } = await openWiki(t, { files });
  const cli = (...paths) =>
    startCli(["compile", ...paths, "--vault", obsidian.vault], { env: { OPENAI_COMPATIBLE_API_KEY: KEY } });
  await compile(REPORT);

  await t.test("the command line waits for the plugin, and then builds on its pages", async () => {
    const held = holdWrite(obsidian, "wiki/log.md");
    await press(AUDIT);
    const letThrough = await held;
    const halfway = obsidian.files();
    const { child, done } = cli(more);
    await triesForLock(obsidian, child.pid);
    assert.deepEqual([child.exitCode, obsidian.files()], [null, halfway]);
    letThrough();
    assert.equal((await done).exit, 0);
    await obsidian.idle();
    for (const words of ["September 2020", "a year late", "free of charge"])
      assert.ok(obsidian.read(BRIDGE).includes(words), words);
    assertValidWiki(obsidian.files(), files);
  });

  await t.test("the plugin waits for a running holder of the lock, and takes over from a dead one", async () => {
    const holder = spawn(process.execPath, ["-e", "process.stdin.resume()"]);
    t.after(() => holder.stdin.end());
    obsidian.write(`${PLUGIN_FOLDER}/locks/pid-${holder.pid}-a`, String(Date.now()));
    const before = obsidian.files();
    await press(SURVEY);
    await triesForLock(obsidian, process.pid);
    assert.deepEqual(obsidian.files(), before);
    holder.stdin.end();
    await obsidian.idle();
    assert.match(obsidian.read(RIVER), /freezes over/);
    assert.equal(obsidian.read("wiki/log.md").match(/\] ingest \|/g).length, 4);
  });
});
