// Loading and unloading.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openObsidian, skip } from "../obsidian/index.mts";

test(
  "unloading leaves no worker, timer, listener or element, and the plugin can be turned on again",
  { skip },
  async (t) => {
    const obsidian = await openObsidian(t, { files: { "raw/Tea.md": "Tea is steeped in hot water." } });
    const { page } = obsidian;
    await obsidian.command("open-home");
    await obsidian.command("history");
    await obsidian.command("compile-all");
    await obsidian.dialog.waitFor();

    await page.evaluate(() => standIn.disable());

    await obsidian.until(() => page.workers().length === 0);
    assert.deepEqual(await page.evaluate(() => standIn.held()), { subscriptions: 1, timers: 0 });
    assert.equal(await page.locator("[class*=catena], .notice, .modal, .workspace-ribbon > *").count(), 0);

    await page.evaluate(() => standIn.enable());
    await obsidian.until(() => page.workers().length === 1);
  },
);
