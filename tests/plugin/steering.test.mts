// Telling the model what is wanted: a template, a focus, revising and comparing.
import assert from "node:assert/strict";
import { test } from "node:test";
import { skip } from "../obsidian/index.mts";
import { passagesOf } from "../support/scripted-model.mts";
import { BRIDGE, REPORT, RIVER, openWiki, script } from "./setup.mts";

/** Writes each page's passages as a list or a table, where the instruction says so. */
function obedient(call) {
  const form = /Make it a (list|table)\./.exec(call.system + call.prompt)?.[1];
  if (call.task !== "write" || !form) return script(call);
  const page = ({ title, text }) => {
    const numbers = new Set([...text.matchAll(/\[(\d+)\]/g)].map(([, number]) => Number(number)));
    const facts = [...numbers].map((number) => `${passagesOf(call).get(number)}[${number}]`);
    const rows = facts.map((fact, at) => `| ${"ABCDEF"[at]} | ${fact} |`);
    const lines = form === "list" ? facts.map((fact) => `- ${fact}`) : ["| Key | Fact |", "| --- | --- |", ...rows];
    return [`=== ${title}`, ...lines].join("\n");
  };
  return call.input.pages.map(page).join("\n\n");
}

test("steering", { skip }, async (t) => {
  const { obsidian, server } = await openWiki(t, { reply: obedient });
  const { page, dialog } = obsidian;
  const wasTold = (words) => server.calls.filter((call) => (call.system + call.prompt).includes(words));
  const update = (settings) => page.evaluate((all) => standIn.plugin.catena.settings.update(all), settings);

  await t.test("the first screen offers the templates until there is a wiki", async () => {
    await obsidian.command("get-started");
    await obsidian.click("Choose a template…");
    await obsidian.screenshots("templates");
    await page.locator(".prompt").getByText("Research", { exact: true }).click();
    await page.getByRole("button", { name: "Choose a template…" }).waitFor({ state: "detached" });
    assert.match(obsidian.read("wiki/schema.md"), /^### method$/m);
  });

  await t.test("a focus steers one compile, of a note or of a batch", async () => {
    await obsidian.openNote(REPORT);
    await obsidian.command("compile-with-focus");
    await dialog.getByLabel("Focus").fill("Mind the money.");
    await page.keyboard.press("Enter");
    await obsidian.until(() => obsidian.exists(BRIDGE));
    await obsidian.idle();
    const told = wasTold("Mind the money.").length;
    assert.ok(told > 0);

    await obsidian.command("compile-all");
    await dialog.getByLabel("Focus").fill("Mind the fish.");
    await obsidian.click("Compile", dialog);
    await obsidian.idle();
    assert.ok(wasTold("Mind the fish.").some(({ task }) => task === "write"));
    assert.equal(wasTold("Mind the money.").length, told);
  });

  await t.test("a page is revised as told, once its review is accepted", async () => {
    await update({ review_single: true });
    const before = obsidian.read(RIVER);
    await obsidian.openNote(RIVER);
    await obsidian.command("revise-page");
    await dialog.getByLabel("What should change").fill("Make it a table.");
    await obsidian.screenshots("revise");
    await obsidian.click("Revise", dialog);
    const review = obsidian.view("catena-review");
    await review.locator("del").first().waitFor();
    await obsidian.screenshots("revise-review");
    await review.getByLabel("Show the words that would go").uncheck();
    assert.equal(await review.locator("del:visible").count(), 0);
    assert.equal(obsidian.read(RIVER), before);
    await obsidian.click("Accept all");
    await obsidian.idle();
    assert.match(obsidian.read(RIVER), /^\| \w \| .*Atlantic salmon\.\[\^c-/m);
  });

  await t.test("all pages are revised after an estimate", async () => {
    const calls = server.calls.length;
    await obsidian.command("revise-all");
    await dialog.getByText(/^Revise \d pages\?$/).waitFor();
    assert.match(await dialog.innerText(), /Cost at your prices\s+about 0\.\d+[^]*Halvorsen Bridge/);
    assert.equal(server.calls.length, calls);
    await dialog.getByLabel("What should change").fill("Make it a list.");
    await obsidian.screenshots("revise-all");
    await obsidian.click("Revise", dialog);
    await obsidian.idle();
    for (const path of [BRIDGE, RIVER]) assert.match(obsidian.read(path), /^- The .*\[\^c-/m);
  });

  await t.test("two pages are compared, after a preview", async () => {
    await obsidian.fileMenu(BRIDGE);
    await page.getByRole("menuitem", { name: "Compare this page with another" }).click();
    await page.locator(".prompt").getByText("Tana River").click();
    await dialog.getByRole("button", { name: "Apply" }).waitFor();
    await obsidian.screenshots("compare");
    await obsidian.click("Apply", dialog);
    await obsidian.until(() => page.evaluate(() => app.workspace.getActiveFile().basename.includes(" vs ")));
    assert.match(await obsidian.editor.inputValue(), /Halvorsen Bridge[^]*\[\^c-/);
  });

  await t.test("lint offers to revise a page that repeats itself", async () => {
    obsidian.write(RIVER, obsidian.read(RIVER).replace("\n\n[^", "\n\n## Fish\n\nCod.\n\n## Fish\n\nChar.\n\n[^"));
    await obsidian.command("lint");
    const health = obsidian.view("catena-health");
    await health.getByText("Repetition").click();
    await obsidian.click("Revise", health.locator("li", { hasText: "two sections called “Fish”" }));
    await dialog.getByText("Revise Tana River").waitFor();
    assert.equal(await dialog.getByLabel("What should change").inputValue(), "Say each thing only once.");
    await obsidian.click("Cancel", dialog);
  });

  await t.test("the built-in drafter is refused before anything is typed", async () => {
    await update({ model: { provider: "builtin" } });
    await obsidian.command("revise-page");
    await dialog.getByText("This needs a language model.").waitFor();
  });
});
