// What waits for a person's word: a review, a changed passage, and a source that is held.
import assert from "node:assert/strict";
import { test } from "node:test";
import { skip } from "../obsidian/index.mts";
import { REPORT, RIVER, SOURCES, SURVEY, openWiki } from "./setup.mts";

test("what waits for a person", { skip }, async (t) => {
  const { obsidian, server, press, compile, home } = await openWiki(t, { settings: { review_single: true } });
  const { page } = obsidian;
  const review = obsidian.view("catena-review");

  await t.test("a review comes back after a restart, and costs nothing again", async () => {
    await press(REPORT);
    await review.getByRole("button", { name: "Accept all" }).waitFor();
    const [shown, calls] = [await review.innerText(), server.calls.length];
    await obsidian.restart();
    await obsidian.notices.getByText("“Road report” is still waiting for your review.").waitFor();
    await obsidian.screenshots("review-waits");
    await obsidian.click("Review", obsidian.notices);
    await review.getByRole("button", { name: "Accept all" }).waitFor();
    assert.deepEqual([await review.innerText(), server.calls.length], [shown, calls]);
    await obsidian.click("Accept all");
    await obsidian.idle();
    assert.match(obsidian.read(RIVER), /Atlantic salmon/);
    await page.evaluate(() => standIn.plugin.catena.settings.update({ review_single: false }));
  });

  await t.test("so does the review of a retraction, which the home view can discard", async () => {
    const before = obsidian.read(RIVER);
    await page.evaluate((path) => {
      const { catena } = standIn.plugin;
      void catena.jobs.run("Retract", (job) => job.call("retract", { paths: [path], review: true }));
    }, REPORT);
    await review.getByRole("button", { name: "Accept all" }).waitFor();
    await obsidian.restart();
    await obsidian.command("open-home");
    const discard = home.getByRole("button", { name: "Discard" });
    await home.getByText("Retract Road report").waitFor();
    await obsidian.screenshots("home-review-waits");
    await discard.click();
    await discard.waitFor({ state: "detached" });
    await obsidian.idle();
    assert.equal(obsidian.read(RIVER), before);
  });

  await t.test("a sync conflict's copy is named", async () => {
    const copy = RIVER.replace(".md", " (conflicted copy).md");
    obsidian.write(copy, obsidian.read(RIVER));
    await home
      .locator("section", { hasText: "Sync conflicts" })
      .getByText("Tana River (conflicted copy)")
      .first()
      .waitFor();
    await obsidian.screenshots("home-sync-conflict");
  });

  await t.test("a passage in the place of a deleted one stays out until it is let in", async () => {
    obsidian.write(RIVER, obsidian.read(RIVER).replace(/^The Tana River is known[^\]]*\] /m, ""));
    obsidian.write(REPORT, SOURCES[REPORT].replace("Atlantic salmon", "sea trout"));
    await obsidian.noticed(RIVER);
    await obsidian.noticed(REPORT);
    await compile(REPORT);
    await obsidian.command("open-home");
    await home.getByText("known for its sea trout").waitFor();
    await obsidian.screenshots("home-offer");
    assert.doesNotMatch(obsidian.read(RIVER), /sea trout/);
    await obsidian.click("Let it in", home);
    await obsidian.until(() => obsidian.read(RIVER).includes("sea trout"));
    await home.getByText("Changed passages").waitFor({ state: "detached" });
    await obsidian.idle();
  });

  await t.test("a file that repeats a retracted source is held, and compiling it takes only the rest", async () => {
    await compile(SURVEY);
    await obsidian.command("retract-source");
    await obsidian.click("Retract", obsidian.dialog);
    await obsidian.idle();
    obsidian.write("raw/Copy.md", `${SOURCES[SURVEY]}\nOtters live by the Tana River.\n`);
    await obsidian.command("open-home");
    const row = home.locator('[data-key="raw/Copy.md"]');
    await row.getByText("Held", { exact: true }).waitFor();
    assert.match(await row.innerText(), /repeats raw\/Water survey\.md, which is retracted/);
    await row.scrollIntoViewIfNeeded();
    await obsidian.screenshots("home-held");
    await obsidian.click("Compile", row);
    await obsidian.until(() => obsidian.read(RIVER).includes("Otters"));
    await obsidian.idle();
    assert.doesNotMatch(obsidian.read(RIVER), /freezes/);
  });

  await t.test("an emptied source is offered a retraction, since no compile can succeed", async () => {
    obsidian.write(REPORT, "");
    const row = home.locator(`[data-key="${REPORT}"]`);
    await row.getByText("Changed", { exact: true }).waitFor();
    assert.deepEqual(await row.getByRole("button").allInnerTexts(), ["Retract"]);
    await home.getByRole("button", { name: "Compile 1 source" }).waitFor();
  });
});
