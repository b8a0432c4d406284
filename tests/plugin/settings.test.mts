// The settings tab, against a loopback provider.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PLUGIN_FOLDER, openObsidian, skip } from "../obsidian/index.mts";
import { startModelServer } from "../support/model-server.mts";
import { BRIDGE, REPORT, SOURCES, openWiki, script } from "./setup.mts";

const KEY = "sk-test-5f1c0a77e2";
const DATA = `${PLUGIN_FOLDER}/data.json`;

test("settings", { skip }, async (t) => {
  const server = await startModelServer(({ index }) => (index < 2 ? "" : '{"passage": 2}'), { key: KEY });
  t.after(server.close);
  const obsidian = await openObsidian(t, {
    settings: { from_a_later_version: 1 },
    secrets: { right: KEY, wrong: "sk-wrong-000000" },
  });
  const row = (name, heading = "Model") => obsidian.setting(heading, name);
  const saved = (pick, expected) =>
    obsidian.until(() => JSON.stringify(pick(JSON.parse(obsidian.read(DATA) || "{}"))) === JSON.stringify(expected));
  await obsidian.openSettings();

  await t.test("show the core's defaults", async () => {
    assert.equal(await row("Wiki folder", "Folders").locator("input").inputValue(), "wiki");
    assert.equal(await row("Review a single note", "Review").locator("input").isChecked(), true);
    assert.equal(await row("Compile new sources automatically", "Batches").locator("input").isChecked(), false);
    await obsidian.screenshots("settings-empty");
  });

  await t.test("say why the list of models cannot be fetched", async () => {
    await row("Provider").locator("select").selectOption("anthropic");
    await row("Base URL").locator("input").fill(server.url("anthropic"));
    await row("API key").locator("select").selectOption("wrong");
    await saved((data) => data.secrets, { anthropic: "wrong" });
    await row("Model name").locator("input").click();
    await row("Model name").locator('[data-state="bad"]', { hasText: /key/ }).waitFor();
  });

  await t.test("offer the provider's models and test the one chosen", async () => {
    await row("API key").locator("select").selectOption("right");
    await saved((data) => data.secrets, { anthropic: "right" });
    await row("Model name").locator(".clickable-icon").click();
    await obsidian.page.locator(".suggestion-item", { hasText: "large" }).click();
    await obsidian.click("Test", row("Connection"));
    await row("Connection").locator('[data-state="bad"]', { hasText: "did not reply with the JSON" }).waitFor();
    await obsidian.click("Test", row("Connection"));
    await row("Connection").locator('[data-state="good"]', { hasText: "Context of 200,000 tokens" }).waitFor();
    assert.equal(server.calls[0].body.model, "large");
    await obsidian.screenshots("settings");
  });

  await t.test("read numbers as people type them, and refuse what is not one", async () => {
    await row("Context").locator("input").fill("32,000");
    await row("Input price").locator("input").fill("0,25");
    await row("Output price").locator("input").fill("a lot");
    await row("Output price").getByText("Enter an amount").waitFor();
    const base_url = server.url("anthropic");
    await saved((data) => data.model, {
      provider: "anthropic",
      base_url,
      name: "large",
      context: 32000,
      input_price: 0.25,
    });
  });

  await t.test("ask what is meant by 1,000, and read a cap that leaves no doubt", async () => {
    const cap = row("Cost cap", "Batches");
    await cap.locator("input").fill("1,000");
    await cap.getByText("Enter an amount").waitFor();
    assert.equal(JSON.parse(obsidian.read(DATA)).max_cost, undefined);
    await cap.locator("input").fill("1,250.50");
    await saved((data) => data.max_cost, 1250.5);
  });

  await t.test("never carry an address over to another provider, and lose nothing by looking around", async () => {
    await row("Provider").locator("select").selectOption("openai");
    await saved((data) => data.model, { provider: "openai" });
    await row("Provider").locator("select").selectOption("anthropic");
    await saved((data) => data.model?.name, "large");
  });

  await t.test("keep the key, and what belongs to this device, out of data.json", async () => {
    await row("Compile new sources automatically", "Batches").locator("input").check();
    assert.deepEqual(Object.keys(JSON.parse(obsidian.read(DATA))), [
      "from_a_later_version",
      "model",
      "secrets",
      "max_cost",
    ]);
    assert.ok(!obsidian.read(DATA).includes(KEY));
  });

  await t.test("follow a change from another device", async () => {
    obsidian.write(DATA, JSON.stringify({ max_tokens: 5000 }));
    await obsidian.page.evaluate(() => standIn.plugin.onExternalSettingsChange());
    assert.equal(await row("Token cap", "Batches").locator("input").inputValue(), "5000");
  });
});

test("a judge picked in the settings keeps out the sentence that it does not accept", { skip }, async (t) => {
  const doubted = ({ prompt }) => Number(/^Sentence (\d+): .*657 million/m.exec(prompt)?.[1]);
  const verdict = (call) => ({ unsupported: [{ sentence: doubted(call), reason: "The quote gives no cost." }] });
  const { obsidian, server, compile } = await openWiki(t, {
    files: { [REPORT]: `${SOURCES[REPORT]}\nThe Halvorsen Bridge has two lanes.\n` },
    reply: (call) => (call.task === "judge" ? JSON.stringify(verdict(call)) : script(call)),
  });
  const row = (name) => obsidian.setting("Judge", name);
  await obsidian.openSettings();
  await row("Provider").locator("select").selectOption("compatible");
  await row("Base URL").locator("input").fill(server.url());
  await row("Model name").locator("input").fill("second");
  await obsidian.until(() => obsidian.read(DATA).includes('"second"'));
  await obsidian.page.evaluate(() => app.setting.close());

  await compile(REPORT);
  assert.match(obsidian.read(BRIDGE), /September 2020\.\[\^/);
  assert.doesNotMatch(obsidian.read(BRIDGE), /657/);
  const judges = server.calls.filter((call) => call.task === "judge").map((call) => call.body.model);
  assert.deepEqual([...new Set(judges)], ["second"]);
});

test("a data.json from Notepad is read, and a damaged one is reported and left alone", { skip }, async (t) => {
  const obsidian = await openObsidian(t, { files: { [DATA]: '\uFEFF{\r\n"wiki_folder": "notes"\r\n}\r\n' } });
  await obsidian.command("set-up");
  await obsidian.idle();
  assert.ok(obsidian.exists("notes/schema.md"));

  const damaged = '{ "wiki_folder": "notes", }';
  obsidian.write(DATA, damaged);
  await obsidian.page.evaluate(() => standIn.plugin.onExternalSettingsChange());
  await obsidian.command("compile-all");
  await obsidian.notices.getByText("data.json is not a JSON object").waitFor();
  assert.equal(obsidian.read(DATA), damaged);
});
