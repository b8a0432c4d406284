// Choosing and reaching a model in the plugin: an agent program, a server behind CORS, and stopping a wait.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PLUGIN_FOLDER, openObsidian, skip } from "../obsidian/index.mts";
import { takeScriptedInput } from "../support/scripted-model.mts";
import { AUDIT, BRIDGE, REPORT, SOURCES, gated, openWiki, script } from "./setup.mts";
import { PROGRAM_PATH, lendProgram } from "./stand-in-program.mts";

const DATA = `${PLUGIN_FOLDER}/data.json`;
const PROGRAM = { provider: "claude-code", name: "scripted" };
const cancelJob = (obsidian) => obsidian.page.evaluate(() => standIn.plugin.catena.jobs.queue[0].cancel());

test("the first screen offers a program that it finds, and runs it only once it is chosen", { skip }, async (t) => {
  const obsidian = await openObsidian(t, { files: SOURCES, settings: { welcomed: true, review_single: false } });
  const machine = await lendProgram(obsidian.page, (call) => (takeScriptedInput(call), script(call)));
  await obsidian.command("get-started");
  const view = obsidian.view("catena-welcome");
  const offer = view.getByRole("radio", { name: "Your own Claude Code" });
  await offer.waitFor();
  assert.deepEqual([await offer.isChecked(), await view.getByText("Codex").count(), machine.started], [false, 0, []]);

  await offer.check();
  await view.getByText("the service that your Claude Code is signed in to").waitFor();
  await obsidian.until(async () => (await view.getByLabel("Model name").inputValue()) === "sonnet");
  assert.equal(await view.getByLabel("Program", { exact: true }).inputValue(), PROGRAM_PATH);
  await obsidian.screenshots("welcome-program");
  await view.getByLabel("Model name").fill("scripted");
  await obsidian.page.keyboard.press("Escape");
  await obsidian.until(() => obsidian.read(DATA).includes("scripted"));
  await obsidian.click("Compile “Road report”");
  await view.getByRole("link", { name: "Halvorsen Bridge" }).waitFor();
  assert.match(obsidian.read(BRIDGE), /September 2020/);
  assert.deepEqual(JSON.parse(obsidian.read(DATA)).model, PROGRAM);
  assert.ok(!obsidian.read(DATA).includes(PROGRAM_PATH));
  assert.ok(machine.started.at(-1).includes("--tools="));
});

test("a program that synced settings name waits for this device's consent, and ends on cancel", { skip }, async (t) => {
  const { obsidian, press } = await openWiki(t, { settings: { model: PROGRAM } });
  const gate = gated(() => true);
  const machine = await lendProgram(obsidian.page, gate.reply);
  await press(REPORT);
  await obsidian.page.getByText("Claude Code has not been chosen on this device").first().waitFor();
  assert.deepEqual(machine.started, []);
  await obsidian.idle();

  await obsidian.openSettings();
  await obsidian.click("Find", obsidian.setting("Model", "Program"));
  await obsidian.until(
    async () => (await obsidian.setting("Model", "Program").locator("input").inputValue()) === PROGRAM_PATH,
  );
  await obsidian.screenshots("settings-program");
  await obsidian.page.evaluate(() => app.setting.close());
  await press(REPORT);
  await obsidian.until(() => gate.held.length > 0);
  await cancelJob(obsidian);
  await obsidian.idle();
  assert.equal(machine.killed, gate.held.length);
});

test("the first screen keeps what was typed for a provider while another is looked at", { skip }, async (t) => {
  const obsidian = await openObsidian(t, { settings: null, mobile: true });
  const view = obsidian.view("catena-welcome");
  await view.getByRole("radio", { name: "A provider, with your key" }).check();
  await view.getByLabel("Workspace ID").fill("wrkspc_01");
  await obsidian.screenshots("welcome-anthropic");
  const provider = view.getByRole("combobox", { name: "Provider" });
  await provider.selectOption("compatible");
  await view.getByLabel("Base URL").waitFor();
  await provider.selectOption("anthropic");
  assert.equal(await view.getByLabel("Workspace ID").inputValue(), "wrkspc_01");
});

test("a CORS block is met once, and stopping ends the wait for the fallback", { skip }, async (t) => {
  const gate = gated(({ prompt }) => prompt.includes("auditors"));
  const { obsidian, server, compile, press } = await openWiki(t, { cors: false, reply: gate.reply });
  await compile(REPORT);
  assert.match(obsidian.read(BRIDGE), /September 2020/);
  await press(AUDIT);
  await obsidian.until(() => gate.held.length > 0);
  await cancelJob(obsidian);
  await obsidian.idle();
  assert.ok(server.preflights.length <= 1, server.preflights.join());
});

test("stopping ends the wait for a rate limit", { skip }, async (t) => {
  const headers = { "retry-after": "100", "access-control-expose-headers": "retry-after" };
  const { obsidian, server, press } = await openWiki(t, { reply: () => ({ status: 429, headers }) });
  await press(REPORT);
  await obsidian.page.getByText("Trying again in 100 s").first().waitFor();
  await cancelJob(obsidian);
  await obsidian.idle();
  assert.equal(server.calls.length, 1);
});
