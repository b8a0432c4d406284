// The search prompt, and the index behind it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openObsidian, skip } from "../obsidian/index.mts";
import { startEmbeddingServer } from "../support/embedding-server.mts";
import { pdf } from "../support/pdf.mts";

const files = {
  "wiki/entities/Halvorsen Bridge.md":
    "---\ntype: entity\n---\nThe Halvorsen Bridge has crossed the [[Tana]] since 2020.\n\nIts piers stay out of the water for the sake of the salmon.[^c-1]\n\n[^c-1]: [[Report]]: “All piers stand on land.”\n",
  "wiki/entities/Tana.md": "A river on the border of Norway and Finland.\n",
  "raw/Report.md": "😀 All piers stand on land, to protect the salmon. `<img src=x onerror=alert(1)>`\n",
};

const titles = ({ page }) => page.locator(".catena-search-title").allInnerTexts();
const showing = (obsidian, expected) => obsidian.until(async () => String(await titles(obsidian)) === expected);

test("finds as one types, shows text as text, and opens the note", { skip }, async (t) => {
  const obsidian = await openObsidian(t, { files });
  const { page } = obsidian;
  await obsidian.command("search");
  await page.getByText("Type words").waitFor();
  await page.keyboard.type("bridge piers salm");
  await showing(obsidian, "Halvorsen Bridge,Report,Tana");
  await obsidian.screenshots("search");
  const report = page.locator(".suggestion-item", { hasText: "<img src=x" });
  await report.getByText("salmon", { exact: true }).waitFor();
  assert.deepEqual(await report.locator(".suggestion-highlight").allInnerTexts(), ["piers", "salmon"]);
  assert.equal(await page.locator(".catena-search img").count(), 0);

  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Control+Enter");
  await obsidian.until(() => page.evaluate(() => app.workspace.getActiveFile()?.path === "wiki/entities/Tana.md"));
  await obsidian.command("search");
  await page.evaluate(() => standIn.disable());
  assert.equal(await obsidian.dialog.count(), 0);
});

test("follows the vault's events without listing it", { skip }, async (t) => {
  const obsidian = await openObsidian(t, { files });
  const { page } = obsidian;
  await page.evaluate(() => standIn.plugin.catena.core.call("index_notes", { watch: true }));
  const found = () =>
    page.evaluate(async () => {
      const { results } = await standIn.plugin.catena.core.call("search", { queries: ["walrus"] });
      return results[0].hits.map(({ path }) => path).join();
    });
  await page.evaluate(() => void (app.vault.getFiles = () => []));

  await page.evaluate(() => app.vault.create("New.md", "A walrus.").then(() => {}));
  await obsidian.until(async () => (await found()) === "New.md");
  await page.evaluate(() => app.vault.rename(app.vault.getFileByPath("New.md"), "raw/Moved.md"));
  await obsidian.until(async () => (await found()) === "raw/Moved.md");
  await page.evaluate(() => app.vault.process(app.vault.getFileByPath("raw/Moved.md"), () => "A seal."));
  await obsidian.until(async () => (await found()) === "");
});

test("finds the words of a PDF that arrives, and opens it at their page", { skip }, async (t) => {
  const obsidian = await openObsidian(t, { files });
  const { page } = obsidian;
  obsidian.write("raw/Survey.pdf", pdf([[["The river is cold.", 50, 400]], [["A walrus came by.", 50, 400]]]));
  await obsidian.until(() =>
    page.evaluate(async () => {
      const { results } = await standIn.plugin.catena.core.call("search", { queries: ["walrus"] });
      return results[0].hits.length > 0;
    }),
  );
  await obsidian.command("search");
  await page.keyboard.type("walrus");
  await showing(obsidian, "Survey.pdf");
  await page.keyboard.press("Enter");
  await obsidian.until(() => page.evaluate(() => app.workspace.getLeaf(false).eState?.subpath === "#page=2"));
});

test("searches by meaning once that is set up, and by words when the provider fails", { skip }, async (t) => {
  const server = await startEmbeddingServer(t);
  const obsidian = await openObsidian(t, { files });
  const { page } = obsidian;
  await obsidian.openSettings();
  await obsidian.setting("Search", "Search by meaning").locator("select").selectOption("compatible");
  await obsidian.setting("Search", "Base URL").locator("input").fill(server.origin);
  await obsidian.setting("Search", "Embedding model").locator("input").fill("m");
  await obsidian.setting("Search", "Folders to embed").locator("textarea").fill("wiki\n");
  await obsidian.until(() => page.evaluate(() => standIn.plugin.catena.settings.inForce.embedding_folders.length > 0));
  assert.deepEqual(server.calls, [], "nothing goes to an address that is still being typed");
  await obsidian.click("Update now");
  await page.getByText("Up to date: 2 new passages.").waitFor();
  await obsidian.screenshots("search-settings");
  await page.keyboard.press("Escape");

  await obsidian.command("search");
  await page.keyboard.type("stream");
  await showing(obsidian, "Tana");
  server.failure = { status: 401, body: { error: "no" } };
  await page.locator(".prompt-input").fill("protect");
  await page.getByText("Searched by words only.").waitFor();
  assert.deepEqual(await titles(obsidian), ["Report"]);
});
