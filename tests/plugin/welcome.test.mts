// The first screen. Every server that it looks for or calls is one that the test has started.
import assert from "node:assert/strict";
import { test } from "node:test";
import { parse } from "yaml";
import { PLUGIN_FOLDER, openObsidian, skip } from "../obsidian/index.mts";
import { startModelServer } from "../support/model-server.mts";
import { BRIDGE, KEY, SOURCES, script } from "./setup.mts";

const DATA = `${PLUGIN_FOLDER}/data.json`;

async function firstRun(t, options = {}) {
  const obsidian = await openObsidian(t, { settings: null, ...options });
  const view = obsidian.view("catena-welcome");
  return {
    obsidian,
    view,
    sent: view.locator(".catena-privacy [role=status]"),
    saved: () => JSON.parse(obsidian.read(DATA)),
    choose: (name) => view.getByRole("radio", { name }).check(),
  };
}

async function serve(t, options) {
  const server = await startModelServer(script, options);
  t.after(server.close);
  return server;
}

test("an empty vault gets from the examples to its first pages without a model", { skip }, async (t) => {
  const { obsidian, view, sent, choose } = await firstRun(t);
  await view.getByText("Neither Ollama nor LM Studio answers").waitFor();
  await view.getByText("No sources at hand?").waitFor();
  await obsidian.screenshots("welcome-empty");
  await obsidian.click("Add the example sources");
  await view.getByText("5 sources are waiting").waitFor();
  assert.ok(await view.getByRole("button", { name: "Compile “1 Project brief”" }).isDisabled());

  await choose("The built-in drafter");
  await sent.getByText("Nothing is sent anywhere.").waitFor();
  await obsidian.click("Compile “1 Project brief”");
  await obsidian.click("Accept all");
  await view
    .getByRole("link", { name: /Skarv Sound/ })
    .first()
    .waitFor();
  await view.getByText("4 sources are waiting").waitFor();
  assert.match(obsidian.read("wiki/log.md"), /ingest \| Skarv Sound Tidal Array/);
  const { views } = parse(obsidian.read("wiki/pages.base"));
  assert.deepEqual(
    views.map(({ name }) => name),
    ["Pages", "Recently updated", "Sources"],
  );
  await obsidian.screenshots("welcome-done");
});

test("it opens once, not where there are settings already, and again on command", { skip }, async (t) => {
  const { obsidian, view } = await firstRun(t);
  await view.waitFor();
  await obsidian.until(() => obsidian.exists(DATA));
  for (const data of [obsidian.read(DATA), '{"review_batch": true}']) {
    obsidian.write(DATA, data);
    await obsidian.restart();
    await obsidian.until(() => obsidian.page.evaluate(() => standIn.plugin.catena.fileRoles.current));
    assert.deepEqual([await view.count(), obsidian.read(DATA)], [0, data]);
  }
  await obsidian.command("get-started");
  await view.getByText("No sources at hand?").waitFor();
  await obsidian.page.evaluate(() => standIn.disable());
  await obsidian.until(() => obsidian.page.workers().length === 0);
  assert.deepEqual(await obsidian.page.evaluate(() => standIn.held()), { subscriptions: 1, timers: 0 });
});

test("it finds local servers, also behind CORS, and says when a model runs in a cloud", { skip }, async (t) => {
  const [ollama, studio] = [await serve(t, { cors: false }), await serve(t)];
  const localServers = { ollama: ollama.url("ollama"), lmStudio: studio.url() };
  const { obsidian, view, sent, saved, choose } = await firstRun(t, { files: SOURCES, localServers });
  await sent.getByText(`the server at ${new URL(localServers.ollama).host}, on this device`).waitFor();
  await obsidian.until(() => saved().model);
  assert.deepEqual(saved().model, { provider: "ollama", name: "small", base_url: localServers.ollama });
  await obsidian.screenshots("welcome-local");

  await view.getByRole("combobox", { name: "Model" }).selectOption("large");
  await sent.getByText("Ollama's cloud").waitFor();
  await view.getByRole("radio", { name: "Ollama" }).focus();
  await obsidian.page.keyboard.press("ArrowDown");
  await sent.getByText(new URL(localServers.lmStudio).host).waitFor();
  assert.match(await obsidian.page.evaluate(() => document.activeElement.closest("label").innerText), /LM Studio/);
  await choose("The built-in drafter");
  await obsidian.until(() => saved().model.provider === "builtin");
  assert.deepEqual([ollama.calls, studio.calls], [[], []]);
});

test("looking for a server sends it no key", { skip }, async (t) => {
  const guarded = await serve(t, { key: KEY });
  const { obsidian, view } = await firstRun(t, {
    settings: { secrets: { compatible: "other-server" } },
    secrets: { "other-server": KEY },
    localServers: { lmStudio: guarded.url() },
  });
  await obsidian.command("get-started");
  await view.getByText("Neither Ollama nor LM Studio answers").waitFor();
});

test("it takes a key, keeps it out of data.json, and compiles with it", { skip }, async (t) => {
  const server = await serve(t, { key: KEY });
  const { obsidian, view, sent, saved, choose } = await firstRun(t, { files: SOURCES, mobile: true });
  await choose("A provider, with your key");
  await sent.getByText("go to Anthropic (api.anthropic.com)").waitFor();
  await view.getByRole("combobox", { name: "Provider" }).selectOption("compatible");
  await view.getByLabel("Base URL").fill("not an address");
  await view.getByText("Enter an address that starts with http").waitFor();
  await view.getByLabel("Base URL").fill(server.url());
  await view.getByLabel("API key").fill("wrong");
  await view.getByLabel("Model name").fill("scripted");
  await obsidian.click("Test", view);
  await view.locator(".catena-result[data-state=bad]").last().waitFor();
  await view.getByLabel("API key").fill(KEY);
  await obsidian.screenshots("welcome-key");

  await obsidian.click("Compile “Road report”");
  await obsidian.click("Accept all");
  await view.getByRole("link", { name: "Halvorsen Bridge" }).waitFor();
  assert.match(obsidian.read(BRIDGE), /September 2020/);
  assert.deepEqual(saved().secrets, { compatible: "catena-wiki-compatible" });
  assert.ok(!obsidian.read(DATA).includes(KEY));
  assert.equal(await view.getByText("Ollama nor").count(), 0, "a phone looks for no local server");
});

test("it offers to adopt a wiki, whose own sources folder is then watched", { skip }, async (t) => {
  const files = {
    "sources/paper.md": "Green tea is steeped at 80 degrees.\n",
    "kb/index.md": "- [[tea]]\n",
    "kb/log.md": "# Log\n",
    "kb/topics/tea.md": "---\ntype: topic\nsources: [paper.md]\n---\nA drink.\n",
  };
  const { obsidian, view, choose } = await firstRun(t, { files });
  await view.getByText("seems to hold a wiki of 1 page").waitFor();
  await obsidian.screenshots("welcome-adopt");
  await choose("The built-in drafter");
  await obsidian.click("Adopt it…");
  await obsidian.click("Adopt", obsidian.dialog);
  await view.getByText("Put sources in the folder “sources”").waitFor();

  await obsidian.openSettings();
  await obsidian.setting("Batches", "Compile new sources automatically").getByRole("checkbox").check();
  obsidian.write("sources/Road report.md", SOURCES["raw/Road report.md"]);
  await obsidian.until(() => obsidian.read("kb/log.md").includes("ingest | Road report"));
  await obsidian.idle();
});

test("it offers the Web Clipper's folder, and writes the schema in the app's language", { skip }, async (t) => {
  const files = { "Clippings/Road report.md": SOURCES["raw/Road report.md"] };
  const { obsidian, view, saved } = await firstRun(t, { files, language: "pt-BR" });
  await view.locator(".catena-actions .mod-cta:visible").click();
  await obsidian.until(() => saved().raw_folder === "Clippings");
  await obsidian.command("set-up");
  await obsidian.idle();
  assert.match(obsidian.read("wiki/schema.md"), /^---\nlanguage: Português\n/);
  assert.equal(saved().language, undefined);
});

test("the stand-in refuses an address that the test did not start", { skip }, async (t) => {
  const obsidian = await openObsidian(t);
  const server = await serve(t);
  const status = (url) => obsidian.page.evaluate((to) => fetch(to).then((reply) => reply.status, String), url);
  assert.equal(await status(`${server.url()}/models`), 200);
  // The same server, so that a broken guard would reach nothing but the test's own.
  const renamed = `${server.url().replace("127.0.0.1", "localhost")}/models`;
  assert.match(await status(renamed), /Failed to fetch/);
  assert.deepEqual([...new Set(obsidian.network.refused.splice(0))], [renamed]);
});
