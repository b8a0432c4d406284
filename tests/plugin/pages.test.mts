// The commands that change one page, in the stand-in for Obsidian. `health.test.mts` merges two.
import assert from "node:assert/strict";
import { test } from "node:test";
import { skip } from "../obsidian/index.mts";
import { KETTLE, TEA, UNCITED, citing } from "../support/uncited-wiki.mts";
import { openWiki } from "./setup.mts";

test("each page command writes only after its preview, and opens the page", { skip }, async (t) => {
  const { obsidian } = await openWiki(t, { files: UNCITED, reply: citing });
  await obsidian.page.evaluate(() => standIn.plugin.catena.core.call("adopt", {}));
  const name = async (text) => {
    await obsidian.dialog.getByLabel("Name").fill(text);
    await obsidian.click("Preview", obsidian.dialog);
  };
  /** Applies what `start` previews, and resolves to the text of `page`. */
  const applied = async (page, start) => {
    const before = obsidian.files();
    await start();
    await obsidian.dialog.getByRole("button", { name: "Apply" }).waitFor();
    assert.deepEqual(obsidian.files(), before);
    await obsidian.click("Apply", obsidian.dialog);
    await obsidian.idle();
    await obsidian.until(() => obsidian.page.evaluate((path) => app.workspace.getActiveFile()?.path === path, page));
    return obsidian.read(page);
  };

  await t.test("rebuild", async () => {
    await obsidian.openNote(TEA);
    const text = await applied(TEA, () => obsidian.command("rebuild-page"));
    assert.match(text, /80 degrees\.\[\^c-[^]*“Green tea is steeped at 80 degrees\.”/);
  });

  await t.test("split", async () => {
    const text = await applied("wiki/concepts/teacups.md", async () => {
      await obsidian.command("split-page");
      await obsidian.page.locator(".prompt").getByText("Cups").click();
      await name("teacups");
    });
    assert.match(text, /Warm them at the/);
    assert.doesNotMatch(obsidian.read(TEA), /Warm them/);
  });

  await t.test("create", async () => {
    const text = await applied("wiki/concepts/Oolong.md", () =>
      obsidian.command("create-page").then(() => name("Oolong")),
    );
    assert.match(text, /Oolong comes from Fujian\.\[\^c-/);
  });

  await t.test("rename", async () => {
    await obsidian.openNote(KETTLE);
    const text = await applied("wiki/concepts/samovar.md", async () => {
      await obsidian.command("rename-page");
      assert.equal(await obsidian.dialog.getByLabel("Name").inputValue(), "kettle");
      await obsidian.page.keyboard.type("samovar\n");
    });
    assert.match(text, /It heats water/);
    assert.ok(!obsidian.exists(KETTLE));
    assert.match(obsidian.read("wiki/concepts/teacups.md"), /\[\[[^\]]*samovar/);
  });
});
