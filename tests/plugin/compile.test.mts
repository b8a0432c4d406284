// From the ribbon button to pages on disk.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { openObsidian, skip } from "../obsidian/index.mts";
import { assertValidWiki } from "../support/valid-wiki.mts";
import { AUDIT, BRIDGE, KEY, REPORT, RIVER, SOURCES, SURVEY, gated, openWiki, script } from "./setup.mts";

test("the ribbon button compiles the current note", { skip }, async (t) => {
  const gate = gated(() => true);
  const { obsidian, server, press, compile } = await openWiki(t, { reply: gate.reply });

  await t.test("with progress, over HTTP, into cited pages", async () => {
    await press(REPORT);
    await obsidian.notices.getByRole("progressbar").waitFor();
    await obsidian.screenshots("progress");
    gate.release();
    await obsidian.idle();

    assertValidWiki(obsidian.files(), SOURCES);
    assert.match(
      obsidian.read(BRIDGE),
      /\[\[raw\/Road report.*“The Halvorsen Bridge opened to traffic in September 2020\./,
    );
    assert.match(obsidian.read("wiki/index.md"), /Tana River/);
    assert.match(obsidian.read("wiki/log.md"), /ingest \| Road report/);
    assert.equal(server.calls[0].headers.origin, new URL(obsidian.machine.url).origin);
    assert.deepEqual(obsidian.machine.requests, []);
  });

  await t.test("and links to what changed", async () => {
    await obsidian.screenshots("summary");
    await obsidian.notices.getByRole("link", { name: "Halvorsen Bridge" }).click();
    await obsidian.until(async () => (await obsidian.editor.inputValue()) === obsidian.read(BRIDGE));
  });

  await t.test("a second source deepens the same page", async () => {
    await compile(AUDIT);
    assert.match(obsidian.read(BRIDGE), /September 2020[^]*a year late/);
    assert.deepEqual(
      Object.keys(obsidian.files())
        .filter((path) => path.startsWith("wiki/entities/"))
        .sort(),
      [BRIDGE, RIVER],
    );
  });

  await t.test("an unchanged source costs nothing", async () => {
    const calls = server.calls.length;
    await compile(AUDIT);
    await obsidian.notices.getByText("has not changed").waitFor();
    assert.equal(server.calls.length, calls);
  });

  await t.test("the key is in no file", () => {
    assert.equal(server.calls[0].headers.authorization, `Bearer ${KEY}`);
    const files = readdirSync(obsidian.vault, { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    );
    assert.deepEqual(
      files.filter((file) => readFileSync(join(file.parentPath ?? file.path, file.name)).includes(KEY)),
      [],
    );
  });
});

test("on a phone, a server without CORS is reached through requestUrl", { skip }, async (t) => {
  const { obsidian, server, compile } = await openWiki(t, { cors: false, mobile: true });
  await compile(REPORT);
  assert.match(obsidian.read(BRIDGE), /September 2020/);
  assert.equal(obsidian.machine.requests.filter((url) => url.endsWith("/completions")).length, server.calls.length);
  assert.equal(server.calls[0].headers.origin, undefined);
});

test(
  "without a model it offers the built-in drafter, whose draft the ribbon then offers to upgrade",
  { skip },
  async (t) => {
    const { obsidian, server, model, press, home } = await openWiki(t, { settings: { model: null } });
    await press(REPORT);
    await obsidian.dialog.getByText("Choose a model first").waitFor();
    await obsidian.screenshots("no-model");
    await obsidian.click("Use the built-in drafter");
    await obsidian.notices.getByText("This is a draft").waitFor();
    assert.equal(server.calls.length, 0);

    await obsidian.page.evaluate((chosen) => standIn.plugin.catena.settings.update({ model: chosen }), model);
    await obsidian.command("open-home");
    await home.getByRole("button", { name: "Upgrade 1 draft" }).waitFor();
    await press(REPORT);
    await obsidian.dialog.getByText("Upgrade the draft of Road report?").waitFor();
    assert.equal(server.calls.length, 0);
    await obsidian.click("Upgrade", obsidian.dialog);
    await obsidian.idle();
    await home.locator(`[data-key="${REPORT}"]`).getByText("Compiled").waitFor();
    assert.equal(server.calls.filter(({ task }) => task === "plan").length, 1);
  },
);

test("unsaved typing survives, in a source and in a page that is being enriched", { skip }, async (t) => {
  const gate = gated((call) => call.task === "write" && call.prompt.includes("a year late"));
  const { obsidian, compile, press } = await openWiki(t, { reply: gate.reply });
  const { page } = obsidian;
  await obsidian.openNote(REPORT);
  await obsidian.holdAutosave();
  await obsidian.editor.fill(`${SOURCES[REPORT]}\nCyclists have their own lane on the Halvorsen Bridge.\n`);
  await obsidian.ribbon.click();
  await obsidian.idle();
  assert.match(obsidian.read(BRIDGE), /Cyclists have their own lane/);
  assert.equal(obsidian.read(REPORT), SOURCES[REPORT]);

  await press(AUDIT);
  await obsidian.until(() => gate.held.length > 0);
  await obsidian.openNote(BRIDGE);
  await obsidian.holdAutosave();
  await obsidian.editor.goAfter(obsidian.read(BRIDGE).split("\n\n[^")[0]);
  await page.keyboard.insertText("\n\nI drove over it");
  gate.release();
  await obsidian.idle();
  assert.match(obsidian.read(BRIDGE), /a year late/);
  assert.match(obsidian.read(BRIDGE), /\n\nI drove over it\n/);
  await page.keyboard.insertText(" in June.");
  assert.match(await obsidian.editor.inputValue(), /I drove over it in June\./);

  await compile(SURVEY);
  assert.match(obsidian.read(BRIDGE), /I drove over it in June\./);
});

test("bad input is explained, and leaves the vault whole", { skip }, async (t) => {
  let reply = script;
  const files = { ...SOURCES, "raw/Empty.md": "---\ntitle: Nothing\n---\n\n" };
  const { obsidian, server, compile } = await openWiki(t, { files, reply: (call) => reply(call) });
  await compile(REPORT);
  const before = obsidian.files();
  const refuses = async (path, message) => {
    await obsidian.openNote(path);
    await obsidian.command("compile-note");
    await obsidian.idle();
    assert.match(await obsidian.notices.getByRole("alert").innerText(), message);
    assert.deepEqual(obsidian.files(), before);
  };

  await t.test("an empty note and a wiki page, with no call", async () => {
    const calls = server.calls.length;
    await refuses("raw/Empty.md", /Empty.*(empty|no text)/);
    await refuses(BRIDGE, /wiki/);
    assert.equal(server.calls.length, calls);
  });

  await t.test("a wrong key, with the way to the settings", async () => {
    await obsidian.page.evaluate(() => app.secretStorage.setSecret("model-key", "sk-wrong-000000"));
    await refuses(AUDIT, /key/);
    await obsidian.screenshots("error");
    await obsidian.click("Open settings", obsidian.notices);
    await obsidian.setting("Model", "API key").waitFor();
    await obsidian.page.keyboard.press("Escape");
    await obsidian.page.evaluate((key) => app.secretStorage.setSecret("model-key", key), KEY);
  });

  for (const [name, answer, message] of [
    ["no credit", { status: 402, body: { error: { message: "Insufficient credits" } } }, /credit/],
    ["a refusal", { text: "", ending: "refusal" }, /refus|declin/],
    ["a reply that is not JSON", "Sure! Here is a poem instead.", /JSON/],
  ]) {
    await t.test(name, async () => {
      reply = () => answer;
      await refuses(AUDIT, message);
    });
  }

  await t.test("a disk that fills up in the middle of a page", async () => {
    reply = script;
    obsidian.machine.beforeWrite = (path) => {
      if (path !== BRIDGE) return;
      obsidian.machine.beforeWrite = undefined;
      obsidian.write(BRIDGE, before[BRIDGE].slice(0, 20));
      throw new Error("ENOSPC: no space left on device");
    };
    await refuses(AUDIT, /Halvorsen Bridge\.md.*no space left/);
  });

  await t.test("a server that is down", async () => {
    await server.close();
    await refuses(SURVEY, /127\.0\.0\.1/);
  });
});

test("settings that cannot be used are explained, and mended in the settings tab", { skip }, async (t) => {
  const obsidian = await openObsidian(t, { settings: { wiki_folder: "../elsewhere" } });
  await obsidian.click("Open settings", obsidian.notices);
  const row = obsidian.setting("Folders", "Wiki folder");
  await row.locator(".setting-item-error", { hasText: "elsewhere" }).waitFor();
  await row.locator("input").fill("notes/wiki");
  await obsidian.until(() => obsidian.page.evaluate(() => standIn.plugin.catena.settings.inForce.wiki_folder));
  await obsidian.page.keyboard.press("Escape");
  await obsidian.command("set-up");
  await obsidian.idle();
  assert.ok(obsidian.exists("notes/wiki/schema.md"));
  await obsidian.command("open-index");
  await obsidian.until(async () => (await obsidian.editor.inputValue()) === obsidian.read("notes/wiki/index.md"));
});
