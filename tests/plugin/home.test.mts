// The home view: states, stale pages, disputes, retraction and corrections.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { openObsidian, skip } from "../obsidian/index.mts";
import { addDispute, scriptedReply, textOf } from "../support/scripted-model.mts";
import { AUDIT, BRIDGE, REPORT, RIVER, SOURCES, SUBJECTS, SURVEY, openWiki } from "./setup.mts";

/** Opens a dispute when the audit's figure meets the road report's. */
function disputing(call) {
  const reply = scriptedReply(call, SUBJECTS);
  return textOf(addDispute(call, reply, "Halvorsen Bridge", "Total cost", ["657 million", "710 million"]));
}

test("the home view", { skip }, async (t) => {
  const { obsidian, compile, home } = await openWiki(t, { reply: disputing });
  const source = (path) => home.locator(`[data-key="${path}"]`);
  const section = (name) => home.locator("section", { has: obsidian.page.getByRole("heading", { name }) });
  await obsidian.command("open-home");

  await t.test("lists the sources, and compiles one", async () => {
    await source(SURVEY).getByText("New").waitFor();
    await obsidian.screenshots("home-new");
    await obsidian.click("Compile", source(REPORT));
    await source(REPORT).getByText("Fed 2 pages").click();
    await source(REPORT).getByRole("link", { name: "Tana River" }).waitFor();
  });

  await t.test("shows each side of a dispute with its quote and date", async () => {
    await compile(AUDIT);
    await section("Disputes").waitFor();
    const sides = await home.locator(".catena-card").allInnerTexts();
    assert.match(sides[0], /cost 657 million kroner in all[^]*2020-10-01/);
    assert.match(sides[1], /The auditors put the cost[^]*2022-03-15/);
    await obsidian.command("open-home");
    await home.getByLabel("Dismiss").click();
    await obsidian.screenshots("home-dispute");
  });

  await t.test("settles it once on a double click, reopens it, and keeps both sides", async () => {
    await home.locator(".catena-card", { hasText: "710" }).getByRole("button", { name: "Choose this side" }).dblclick();
    await home.getByText("1 resolved").click();
    await home.locator(".catena-card", { hasText: "657" }).getByText("Not chosen").waitFor();
    assert.equal(await obsidian.page.evaluate(() => standIn.plugin.catena.jobs.recent.length), 1);
    await obsidian.screenshots("home-settled");
    await obsidian.click("Reopen");
    await obsidian.click("Keep both");
    await home.getByText("1 resolved").waitFor();
    assert.equal(await home.getByText("Not chosen").count(), 0);
    assert.doesNotMatch(obsidian.read(BRIDGE), /~~/);
  });

  await t.test("notices a changed source, and the page that is stale because of it", async () => {
    obsidian.write(REPORT, SOURCES[REPORT].replace("Atlantic salmon", "wide sandy banks"));
    await source(REPORT).getByText("Changed").waitFor();
    await section("Stale pages").getByRole("link", { name: "Tana River" }).waitFor();
    await obsidian.click("Compile", source(REPORT));
    await section("Stale pages").waitFor({ state: "detached" });
    assert.doesNotMatch(obsidian.read(RIVER), /salmon/);
  });

  await t.test("retracts a missing source only when told, and proposes a correction to a person's text", async () => {
    await compile(SURVEY);
    obsidian.write(
      RIVER,
      obsidian.read(RIVER).replace("Divers counted fewer fish", "My cousin and other divers counted fewer fish"),
    );
    rmSync(join(obsidian.vault, SURVEY));
    await source(SURVEY).getByText("Missing").waitFor();
    await obsidian.click("Retract", source(SURVEY));
    await obsidian.dialog.getByText("Tana River").waitFor();
    await obsidian.screenshots("retract");
    await obsidian.click("Retract", obsidian.dialog);

    await obsidian.command("open-home");
    await section("Corrections").waitFor();
    assert.match((await section("Corrections").locator("del").allInnerTexts()).join(), /My cousin/);
    assert.match(obsidian.read(RIVER), /My cousin/);
    await obsidian.screenshots("home-correction");
  });

  await t.test("shows a correction as done only once it is on disk", async () => {
    await obsidian.page.evaluate(() => {
      const { core } = standIn.plugin.catena;
      const [{ writeState }, call] = [core.services, core.call.bind(core)];
      const released = new Promise((resolve) => (window.release = resolve));
      core.services.writeState = (...args) => released.then(() => writeState(...args));
      core.call = (...args) => call(...args).then((result) => ((window.sawStaged ||= result?.provisional), result));
    });
    await obsidian.click("Apply");
    await obsidian.until(async () => {
      await obsidian.page.evaluate(() => app.vault.trigger("modify", app.vault.getFileByPath("wiki/index.md")));
      return obsidian.page.evaluate(() => window.sawStaged);
    });
    assert.ok(await section("Corrections").isVisible());
    await obsidian.page.evaluate(() => window.release());
    await section("Corrections").waitFor({ state: "detached" });
    assert.doesNotMatch(obsidian.read(RIVER), /My cousin/);
  });

  await t.test("retracts the current source by command", async () => {
    await obsidian.openNote(AUDIT);
    await obsidian.command("retract-source");
    await obsidian.click("Retract", obsidian.dialog);
    await source(AUDIT).getByText("Retracted").waitFor();
    assert.doesNotMatch(obsidian.read(BRIDGE), /710|a year late/);
  });
});

test("the home view of an empty vault says how to start, and a long list can be filtered", { skip }, async (t) => {
  const obsidian = await openObsidian(t);
  const home = obsidian.view("catena-home");
  await obsidian.ribbon.click();
  await home.getByText("Put your sources in the folder “raw”").waitFor();
  await obsidian.screenshots("home-empty");

  for (let number = 0; number < 120; number++)
    obsidian.write(`raw/Clip ${number}.md`, `Clip number ${number} is about tea.`);
  await home.getByText("Compile 120 sources").waitFor();
  await obsidian.click("Show more (70 left)");
  assert.equal(await home.getByRole("listitem").count(), 100);

  await obsidian.page.keyboard.press("Tab");
  const focused = () => obsidian.page.evaluate(() => document.activeElement.closest("li")?.dataset.key);
  const before = await focused();
  obsidian.write("raw/Last.md", "The last clip is about coffee.");
  await home.getByText("Compile 121 sources").waitFor();
  assert.ok(before);
  assert.deepEqual([await home.getByRole("listitem").count(), await focused()], [100, before]);

  await home.getByPlaceholder("Filter by name").fill("clip 11");
  assert.equal(await home.getByRole("listitem").count(), 11);
});

test("the palette upgrades drafts, and leads to a source's pages and to the base", { skip }, async (t) => {
  const { obsidian, model, compile } = await openWiki(t, { settings: { model: { provider: "builtin" } } });
  const opened = (path) =>
    obsidian.until(() => obsidian.page.evaluate((wanted) => app.workspace.getActiveFile()?.path === wanted, path));
  await compile(REPORT);
  await obsidian.page.evaluate((chosen) => standIn.plugin.catena.settings.update({ model: chosen }), model);
  await obsidian.command("upgrade-drafts");
  await obsidian.click("Compile", obsidian.dialog);
  await obsidian.idle();
  assert.match(obsidian.read(BRIDGE), /September 2020/);
  assert.doesNotMatch(obsidian.read("wiki/sources/Road report (source).md"), /status: draft/);

  await obsidian.until(() => obsidian.page.evaluate((path) => !!standIn.plugin.catena.fileRoles.fedBy(path), REPORT));
  await obsidian.command("fed-pages");
  await obsidian.page.locator(".prompt").getByText("Halvorsen Bridge").first().click();
  await opened(BRIDGE);
  await obsidian.command("browse-pages");
  await opened("wiki/pages.base");
});
