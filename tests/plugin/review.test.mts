// Reviewing a proposal, and undoing what was accepted.
import assert from "node:assert/strict";
import { test } from "node:test";
import { skip } from "../obsidian/index.mts";
import { addToPage, scriptedReply, textOf } from "../support/scripted-model.mts";
import { assertValidWiki } from "../support/valid-wiki.mts";
import { AUDIT, BRIDGE, REPORT, RIVER, SOURCES, SUBJECTS, SURVEY, openWiki } from "./setup.mts";

test("review", { skip }, async (t) => {
  const { obsidian, server, press, home } = await openWiki(t, { settings: { review_single: undefined } });
  const review = obsidian.view("catena-review");
  const pageOf = (title) => review.locator(".catena-page", { has: obsidian.page.getByLabel(title) });

  await t.test("is the default for one note, and shows each change beside its quotes", async () => {
    await press(REPORT);
    assert.match(await pageOf("Tana River").locator("ins").innerText(), /Atlantic salmon/);
    assert.match(
      await pageOf("Tana River").locator(".catena-evidence").innerText(),
      /Atlantic salmon[^]*Road report\s+2020-10-01/,
    );
    assert.match(await review.locator(".catena-takeaways").innerText(), /opened to traffic/);
    assert.deepEqual(obsidian.files(), SOURCES);
  });

  await t.test("writes nothing when rejected", async () => {
    await obsidian.click("Reject");
    await obsidian.idle();
    assert.equal(await review.count(), 0);
    assert.deepEqual(obsidian.files(), SOURCES);
  });

  await t.test("sends a note to the model for another try", async () => {
    await press(REPORT);
    await obsidian.click("Try again…");
    await obsidian.dialog.getByRole("textbox").fill("Say more about the salmon.");
    await obsidian.screenshots("review-note");
    await obsidian.click("Try again", obsidian.dialog);
    await obsidian.until(() =>
      server.calls.some((call) => call.task === "write" && call.prompt.includes("Say more about the salmon.")),
    );
  });

  await t.test("waits while its tab is closed, and leaves out what was declined", async () => {
    await review.getByLabel("Tana River").uncheck();
    await obsidian.screenshots("review");
    await obsidian.page.evaluate(() => app.workspace.getLeavesOfType("catena-review")[0].detach());
    await obsidian.command("open-home");
    await obsidian.click("Review", home);
    await obsidian.click(/^Accept \d of \d$/);
    await obsidian.idle();
    assert.deepEqual([obsidian.exists(BRIDGE), obsidian.exists(RIVER)], [true, false]);
    assertValidWiki(obsidian.files(), SOURCES);
  });

  await t.test("can be cancelled", async () => {
    const before = obsidian.files();
    await press(AUDIT);
    await review.getByRole("button", { name: "Accept all" }).waitFor();
    await obsidian.click("Cancel", home);
    await obsidian.idle();
    assert.deepEqual(obsidian.files(), before);
  });
});

test("what a source or a model says stays text in every view", { skip }, async (t) => {
  const active = (name) => `<img src=/${name} onerror=window.ran=true> <b>${name}</b>`;
  const files = {
    [REPORT]: `---\ntitle: "${active("title")}"\n---\n${SOURCES[SURVEY]}The Tana River \`${active("code")}\` is long.\n`,
  };
  const reply = (call) => {
    const answer = scriptedReply(call, SUBJECTS);
    return textOf(addToPage(answer, "Tana River", `The river ${active("prose")} freezes.[1]`));
  };
  const { obsidian, press } = await openWiki(t, { files, reply, settings: { review_single: true } });
  const assertInert = async (shown) => {
    await obsidian.view(shown).getByText("<img").first().waitFor();
    assert.equal(await obsidian.page.locator("img:not(.cm-widgetBuffer), b").count(), 0);
    assert.equal(await obsidian.page.evaluate(() => window.ran), undefined);
  };
  await press(REPORT);
  await assertInert("catena-review");
  await obsidian.click("Accept all");
  await obsidian.idle();
  await obsidian.command("history");
  await assertInert("catena-history");
});

test("undo", { skip }, async (t) => {
  const { obsidian, compile } = await openWiki(t);
  const history = obsidian.view("catena-history");
  const entry = (title) => history.getByRole("listitem").filter({ hasText: title });
  await obsidian.command("history");
  await history.getByText("Nothing to undo yet").waitFor();
  await obsidian.screenshots("history-empty");
  await compile(REPORT);
  const first = obsidian.files();
  await compile(AUDIT);

  await t.test("shows what it would change, and then puts the pages back", async () => {
    await obsidian.command("undo");
    await obsidian.dialog.getByText(BRIDGE).click();
    await obsidian.dialog.locator("del", { hasText: "a year late" }).first().waitFor();
    await obsidian.screenshots("undo");
    assert.match(obsidian.read(BRIDGE), /a year late/);
    await obsidian.click("Undo", obsidian.dialog);
    await obsidian.idle();
    assert.deepEqual({ ...obsidian.files(), "wiki/log.md": "" }, { ...first, "wiki/log.md": "" });
    assert.ok(obsidian.exists(".trash/wiki/sources/State audit (source).md"));
  });

  await t.test("refuses to overwrite a later edit", async () => {
    await compile(SURVEY);
    const edited = obsidian.read(RIVER).replace("freezes over", "is frozen solid");
    obsidian.write(RIVER, edited);
    await obsidian.noticed(RIVER);
    await obsidian.command("history");
    await entry("State audit").getByText("Undone").waitFor();
    await entry("Water survey").locator("summary").click();
    await obsidian.screenshots("history");
    await obsidian.click("Undo", entry("Water survey"));
    assert.match(await obsidian.dialog.getByRole("alert").innerText(), /Tana River/);
    await obsidian.screenshots("undo-refused");
    await obsidian.click("Close");
    await obsidian.idle();
    assert.equal(obsidian.read(RIVER), edited);
  });
});
