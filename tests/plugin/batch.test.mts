// Batches: the estimate, the queue, and compiling what arrives.
import assert from "node:assert/strict";
import { test } from "node:test";
import { skip } from "../obsidian/index.mts";
import { assertValidWiki } from "../support/valid-wiki.mts";
import { AUDIT, BRIDGE, REPORT, RIVER, SOURCES, SURVEY, gated, openWiki } from "./setup.mts";

const plans = (words) => (call) => call.task === "plan" && call.prompt.includes(words);

test("a batch starts after its estimate, and can be paused", { skip }, async (t) => {
  const gate = gated(plans("a year late"));
  const { obsidian, server, home } = await openWiki(t, { reply: gate.reply, settings: { max_tokens: 50000 } });
  await obsidian.command("compile-all");
  assert.match(
    await obsidian.dialog.innerText(),
    /Compile 3 sources\?[^]*Cost at your prices\s+about 0\.\d+[^]*50,000 tokens/,
  );
  await obsidian.screenshots("estimate");
  await obsidian.page.keyboard.press("Escape");
  await obsidian.idle();
  assert.equal(server.calls.length, 0);

  await obsidian.command("compile-all");
  await obsidian.click("Compile", obsidian.dialog);
  await obsidian.until(() => gate.held.length > 0);
  await home.getByText("0 of 3").waitFor();
  await obsidian.command("rebuild-index");
  await obsidian.click("Pause");
  await obsidian.screenshots("queue");
  gate.release();
  await obsidian.until(() => obsidian.page.evaluate(() => standIn.plugin.catena.jobs.current.waiting.length > 0));
  assert.ok(!server.calls.some(plans("freezes over")));

  await obsidian.click("Resume");
  await obsidian.idle();
  assert.match(await home.innerText(), /Last operations\s+Rebuild the index[^]*Compile all new sources/);
  assert.match(obsidian.read(RIVER), /freezes over/);
  assertValidWiki(obsidian.files(), SOURCES);
  await obsidian.command("compile-all");
  await obsidian.notices.getByText("No source is new or changed.").waitFor();
});

test("a batch that is cancelled, or cut short by a restart, can be resumed", { skip }, async (t) => {
  const gate = gated(plans("a year late"));
  const { obsidian, server, home } = await openWiki(t, { reply: gate.reply });
  await obsidian.command("compile-all");
  await obsidian.click("Compile", obsidian.dialog);
  await obsidian.until(() => gate.held.length === 1);

  await obsidian.click("Cancel", home);
  await gate.held[0].call.closed;
  await home.getByText("A batch stopped with 3 sources left.").waitFor();
  await obsidian.screenshots("stopped");
  assert.ok(!obsidian.exists(BRIDGE), "the three are one window, which lands whole");

  await obsidian.click("Resume", home);
  await obsidian.click("Compile", obsidian.dialog);
  await obsidian.until(() => gate.held.length === 2);
  await obsidian.restart();
  gate.release();
  await obsidian.click("Resume", obsidian.notices);
  await obsidian.dialog.getByText("Compile 3 sources?").waitFor();
  await obsidian.click("Compile", obsidian.dialog);
  await obsidian.idle();

  assertValidWiki(obsidian.files(), SOURCES);
  assert.match(obsidian.read(RIVER), /freezes over/);
  assert.equal(server.calls.filter(plans("opened to traffic")).length, 1);
});

test("the cap stops a batch, and what is left can be discarded", { skip }, async (t) => {
  const { obsidian, home } = await openWiki(t, { settings: { max_tokens: 1 } });
  await obsidian.fileMenu("raw");
  await obsidian.page.getByRole("menuitem", { name: "Compile into the wiki" }).click();
  await obsidian.click("Compile", obsidian.dialog);
  assert.match(await home.getByRole("alert").innerText(), /cap/);
  await obsidian.click("Discard");
  await home.getByText("A batch stopped").waitFor({ state: "hidden" });
});

test("a topic gets the sources about it, in a folder of its own", { skip }, async (t) => {
  const { obsidian } = await openWiki(t);
  await obsidian.command("compile-topic");
  await obsidian.dialog.getByLabel("Topic").fill("Halvorsen Bridge");
  await obsidian.screenshots("topic");
  await obsidian.page.keyboard.press("Enter");
  await obsidian.dialog.getByText(AUDIT).waitFor();
  assert.equal(await obsidian.dialog.getByText(SURVEY).count(), 0);
  await obsidian.click("Compile", obsidian.dialog);
  await obsidian.idle();
  assert.ok(Object.keys(obsidian.files()).some((path) => /^wiki\/halvorsen.bridge\/index\.md$/i.test(path)));
});

test("what lands in the sources folder is compiled only where the device is set to", { skip }, async (t) => {
  const { obsidian, server } = await openWiki(t, { files: {} });
  obsidian.write(REPORT, SOURCES[REPORT]);
  await obsidian.noticed(REPORT);

  await obsidian.openSettings();
  await obsidian.setting("Batches", "Compile new sources automatically").locator("input").check();
  await obsidian.page.keyboard.press("Escape");
  obsidian.write(AUDIT, SOURCES[AUDIT]);
  obsidian.write("Diary.md", "I saw the Halvorsen Bridge today. The Halvorsen Bridge was wet.");
  await obsidian.notices.getByText(/files created/).waitFor();
  assert.equal(server.calls.filter((call) => call.task === "plan").length, 1);
  assert.match(obsidian.read(BRIDGE), /a year late/);

  await obsidian.page.evaluate(() => standIn.disable());
  obsidian.write(SURVEY, SOURCES[SURVEY]);
  await obsidian.restart();
  await obsidian.until(() => obsidian.exists(RIVER));
  await obsidian.idle();
  assert.ok(!server.calls.some(plans("opened to traffic")));
});
