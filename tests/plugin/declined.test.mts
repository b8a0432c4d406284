// Work that the person turns down: it stays out of the wiki, and what it cost is still counted.
import assert from "node:assert/strict";
import { test } from "node:test";
import { skip } from "../obsidian/index.mts";
import { USAGE } from "../support/wire-formats.mts";
import { AUDIT, REPORT, RIVER, SOURCES, answering, openWiki } from "./setup.mts";

test("work that is turned down", { skip }, async (t) => {
  const reply = answering("657 million", "The bridge cost 657 million kroner.");
  const { obsidian, server, press, home } = await openWiki(t, { reply, settings: { review_single: true } });
  const { page } = obsidian;
  const decide = async (path, decision) => {
    await press(path);
    await obsidian.click(decision, obsidian.view("catena-review"));
    await obsidian.idle();
  };
  const ask = async (question) => {
    const view = obsidian.view("catena-ask");
    const answers = view.getByRole("button", { name: "Save as a page" });
    const calls = server.calls.length;
    await obsidian.click("Ask", home);
    await view.getByRole("textbox").fill(question);
    const earlier = await answers.count();
    await page.keyboard.press("Enter");
    await answers.nth(earlier).waitFor();
    assert.ok(server.calls.length > calls);
  };
  const spent = (name) => home.locator(`dt:has-text("${name}") + dd`);
  const showsEveryCall = async () => {
    const tokens = (server.calls.length * (USAGE.input_tokens + USAGE.output_tokens)).toLocaleString("en");
    await obsidian.command("open-home");
    await spent("This month")
      .getByText(new RegExp(`^${tokens} tokens, cost `))
      .waitFor();
  };

  await t.test("the spend counts a compile, a question, and a review that was rejected", async () => {
    await decide(REPORT, "Accept all");
    await showsEveryCall();
    await ask("What did the bridge cost?");
    const [files, calls] = [obsidian.files(), server.calls.length];
    await decide(AUDIT, "Reject");
    assert.ok(server.calls.length > calls);
    assert.deepEqual(obsidian.files(), files);
    await showsEveryCall();

    await home.getByText("By model").click();
    assert.equal(await spent("scripted").innerText(), await spent("This month").innerText());
    await spent("scripted").scrollIntoViewIfNeeded();
    await obsidian.screenshots("home-spend");
  });

  await t.test("a changed passage that is kept out stays out, and is not offered again", async () => {
    await page.evaluate(() => standIn.plugin.catena.settings.update({ review_single: false }));
    const compileAs = async (text) => {
      obsidian.write(REPORT, text);
      await obsidian.noticed(REPORT);
      await press(REPORT);
      await obsidian.idle();
      await obsidian.command("open-home");
    };
    obsidian.write(RIVER, obsidian.read(RIVER).replace(/^The Tana River is known[^\]]*\] /m, ""));
    await obsidian.noticed(RIVER);
    const changed = SOURCES[REPORT].replace("Atlantic salmon", "sea trout");
    await compileAs(changed);
    await home.getByText("known for its sea trout").waitFor();

    const calls = server.calls.length;
    await obsidian.click("Keep it out", home);
    await home.getByText("Changed passages").waitFor({ state: "detached" });
    await obsidian.idle();
    await obsidian.screenshots("home-kept-out");
    assert.equal(server.calls.length, calls);

    await compileAs(`${changed}\nOtters live by the Tana River.\n`);
    assert.match(obsidian.read(RIVER), /Otters/);
    assert.doesNotMatch(obsidian.read(RIVER), /sea trout/);
    // A view that is drawn anew cannot show the status from before that compile.
    await obsidian.restart();
    await obsidian.command("open-home");
    await home.locator(`[data-key="${REPORT}"]`).getByText("Compiled", { exact: true }).waitFor();
    assert.equal(await home.getByText("Changed passages").count(), 0);
  });

  await t.test("the spend shows a question without waiting for another change", async () => {
    await showsEveryCall();
    await ask("How many kroner did the bridge cost?");
    await showsEveryCall();
  });
});
