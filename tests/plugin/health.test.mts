// The health view, adoption and the page commands, in the stand-in for Obsidian.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openObsidian, skip } from "../obsidian/index.mts";
import { openWiki } from "./setup.mts";

const files = {
  "raw/paper.md": "Green tea is steeped at 80 degrees.\n",
  "raw/new.md": "Oolong is half oxidised.\n",
  "wiki/index.md": "# Index\n- [[concepts/green-tea]]\n- [[concepts/kettle]]\n",
  "wiki/concepts/green-tea.md": "---\ntype: concept\nsources: [paper.md]\n---\nBoil a [[tools/kettle|kettle]].\n",
  "wiki/concepts/kettle.md": "---\ntype: concept\n---\nIt heats water for [[green-tea]].\n\nSee [[Samovar]].\n",
};

test("the health view leads to a line, previews a fix and remembers a dismissal", { skip }, async (t) => {
  const obsidian = await openObsidian(t, { files });
  await obsidian.command("lint");
  const view = obsidian.view("catena-health");
  await view.getByText("Dead links").click();
  await view.getByText("No file answers to “Samovar”.").waitFor();
  await obsidian.screenshots("health");

  await view.getByRole("link", { name: "wiki/concepts/kettle" }).click();
  await obsidian.until(async () => (await obsidian.editor.inputValue()).includes("Samovar"));

  await obsidian.click("Fix 1 finding safely", view);
  await obsidian.dialog.locator("ins", { hasText: "[[wiki/concepts/kettle|kettle]]" }).waitFor();
  await obsidian.screenshots("health-fix");
  assert.equal(obsidian.read("wiki/concepts/green-tea.md"), files["wiki/concepts/green-tea.md"]);
  await obsidian.click("Apply", obsidian.dialog);
  await view.getByText("No file answers to “tools/kettle”.").waitFor({ state: "detached" });
  assert.match(obsidian.read("wiki/concepts/green-tea.md"), /\[\[wiki\/concepts\/kettle\|kettle]]/);

  await obsidian.click("Dismiss", view);
  await view.getByText("Dismissed").waitFor();
  assert.match(obsidian.read("wiki/catena-dismissed.md"), /Samovar/);
});

test("adopting shows what it found and writes only a schema; a merge is previewed", { skip }, async (t) => {
  const obsidian = await openObsidian(t, { files });
  await obsidian.command("adopt");
  await obsidian.dialog.getByText("1 source that no page names").waitFor();
  await obsidian.screenshots("adopt");
  await obsidian.click("Adopt", obsidian.dialog);
  await obsidian.view("catena-health").getByText("Uncompiled sources").waitFor();
  const { "wiki/schema.md": schema, ...rest } = obsidian.files();
  assert.match(schema, /raw\/paper\.md/);
  assert.deepEqual(rest, files);

  await obsidian.openNote("wiki/concepts/kettle.md");
  await obsidian.command("merge-page");
  await obsidian.page.locator(".prompt").getByText("green-tea").click();
  await obsidian.click("Apply", obsidian.dialog);
  await obsidian.until(() => !obsidian.exists("wiki/concepts/kettle.md"));
  assert.match(obsidian.read("wiki/concepts/green-tea.md"), /It heats water/);
});

test("a scheduled deep lint runs when it is due, only under a cap, and not again that day", { skip }, async (t) => {
  const { obsidian } = await openWiki(t);
  const restarted = async () => {
    await obsidian.restart();
    await obsidian.until(() => obsidian.page.evaluate(() => standIn.plugin.catena.fileRoles.current !== undefined));
    await obsidian.idle();
    return obsidian.page.evaluate(() => standIn.plugin.catena.jobs.recent.map(({ error }) => error?.message));
  };
  await obsidian.page.evaluate(() => app.saveLocalStorage("catena-wiki-deep-lint-days", 1));
  assert.match(String(await restarted()), /only under a spending cap/);
  assert.deepEqual(await restarted(), []);
});

test("deep lint shows a contradiction with both quotes", { skip }, async (t) => {
  const claims = ["The Halvorsen Bridge cost 657 million kroner.", "The Halvorsen Bridge cost 710 million kroner."];
  const { obsidian } = await openWiki(t, {
    files: { "wiki/Bridge.md": claims[0], "wiki/Roads.md": claims[1] },
    reply: () => JSON.stringify({ conflicts: [{ pair: 1, question: "Cost", kind: "contradiction" }], gaps: [] }),
  });
  await obsidian.command("lint-deep");
  const view = obsidian.view("catena-health");
  await view.getByText("Contradictions").click();
  for (const claim of claims) await view.getByText(claim).first().waitFor();
  await obsidian.screenshots("health-deep");
  assert.equal(obsidian.read("wiki/Bridge.md"), claims[0]);
});
