// A new user's first hour, through the built main.js, with a scripted model behind a loopback Ollama.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openObsidian, skip } from "../obsidian/index.mts";
import { assertValidWiki } from "../support/valid-wiki.mts";
import { AUDIT, BRIDGE, REPORT, RIVER, SOURCES, answering, startOllama } from "./setup.mts";

const ANSWER = "wiki/answers/The audited cost.md";

const model = answering("710 million", "The auditors put the cost at 710 million kroner.");

test("first run, compile, review, ask, save, lint, fix, retract and undo", { skip }, async (t) => {
  const localServers = await startOllama(t, model);
  const obsidian = await openObsidian(t, { files: SOURCES, settings: null, localServers });
  const { page } = obsidian;
  const [welcome, home, ask, health] = ["welcome", "home", "ask", "health"].map((name) =>
    obsidian.view(`catena-${name}`),
  );
  const withoutLog = () => ({ ...obsidian.files(), "wiki/log.md": "" });

  await t.test("the first screen finds the server, and nothing is written before the review", async () => {
    await welcome.getByRole("radio", { name: "Ollama on this computer", checked: true }).waitFor();
    await obsidian.click("Compile “Road report”");
    await obsidian.view("catena-review").getByText("Takeaways").waitFor();
    assert.deepEqual(obsidian.files(), SOURCES);
    await obsidian.command("open-home");
    await home.getByText(/changes to 2 pages/).waitFor();
    await obsidian.screenshots("home-review");
    await obsidian.click("Accept all");
    await welcome.getByRole("link", { name: "Tana River" }).waitFor();
    assert.match(obsidian.read(BRIDGE), /September 2020\.\[\^c-/);
    assertValidWiki(obsidian.files(), SOURCES);
  });

  await t.test("the rest are compiled from the home view, which shows what was spent", async () => {
    await obsidian.click("Compile 2 sources", home);
    await obsidian.click("Compile", obsidian.dialog);
    await home.getByText("2 pages from 3 sources").waitFor();
    await obsidian.idle();
    assert.match(obsidian.read(BRIDGE), /710 million/);
    assert.match(obsidian.read(RIVER), /freezes over/);
    const logged = [...obsidian.read("wiki/log.md").matchAll(/(\d+) tokens in and (\d+) out/g)];
    const tokens = logged.reduce((sum, [, input, output]) => sum + Number(input) + Number(output), 0);
    assert.ok(tokens > 0);
    await home
      .getByRole("definition")
      .getByText(`${tokens.toLocaleString("en")} tokens`)
      .first()
      .waitFor();
  });

  await t.test("a source shows the pages that it fed, in the status bar and in its menu", async () => {
    await obsidian.openNote(REPORT);
    await obsidian.statusBar.getByText("Fed 2 pages").click();
    await obsidian.screenshots("fed-pages");
    await page.locator(".prompt").getByText("Tana River").click();
    await obsidian.until(async () => (await obsidian.editor.inputValue()) === obsidian.read(RIVER));
    await obsidian.statusBar.getByText("From 2 sources").waitFor();
    assert.deepEqual(await obsidian.fileMenu(RIVER), [
      "About this note",
      "Revise this page",
      "Compare this page with another",
      "Merge this page into another",
      "Split a section off this page",
    ]);
    for (const own of ["wiki/index.md", "wiki/entities"]) assert.deepEqual(await obsidian.fileMenu(own), []);
    await page.evaluate(() => document.querySelector(".menu").remove());
  });

  await t.test("Enter saves an answer as a page that quotes its source", async () => {
    await obsidian.click("Ask", home);
    await ask.getByRole("textbox").fill("What did the auditors say the bridge cost?");
    await page.keyboard.press("Enter");
    await ask.getByRole("link", { name: "Quote 1: State audit" }).waitFor();
    await obsidian.click("Save as a page", ask);
    await obsidian.dialog.getByLabel("Name").fill("The audited cost");
    await page.keyboard.press("Enter");
    await ask.getByRole("link", { name: "The audited cost" }).waitFor();
    assert.match(obsidian.read(ANSWER), /710 million kroner\.\[\^c-[^]*\[\[raw\/State audit[^]*“The auditors put/);
    assert.match(obsidian.read("wiki/index.md"), /The audited cost/);
  });

  await t.test("lint finds a link that a person got wrong, and fixes only that", async () => {
    const edited = obsidian.read(BRIDGE).replace("\n\n[^", "\n\nI fished in the [[rivers/Tana River|river]].\n\n[^");
    obsidian.write(BRIDGE, edited);
    await obsidian.command("open-home");
    await home.getByText("1 error").waitFor();
    await obsidian.click("Show findings", home);
    await obsidian.click(/^Fix \d+ findings? safely$/, health);
    await obsidian.dialog.locator("ins", { hasText: "I fished" }).waitFor();
    assert.equal(obsidian.read(BRIDGE), edited);
    await obsidian.click("Apply", obsidian.dialog);
    await obsidian.idle();
    assert.equal(obsidian.read(BRIDGE), edited.replace("[[rivers/", "[[wiki/entities/"));
  });

  const before = withoutLog();

  await t.test("a retraction leaves none of the source's claims, and all of the person's words", async () => {
    assert.deepEqual(await obsidian.fileMenu(AUDIT), [
      "Compile into the wiki",
      "Show the pages that this source fed",
      "Retract from the wiki",
    ]);
    await obsidian.screenshots("file-menu");
    await page.getByRole("menuitem", { name: "Retract from the wiki" }).click();
    await obsidian.click("Retract", obsidian.dialog);
    await obsidian.click("Accept all");
    await obsidian.idle();
    const wiki = Object.entries(obsidian.files()).filter(([path]) => path.startsWith("wiki/"));
    assert.deepEqual(
      wiki.filter(([, text]) => /710 million|a year late/.test(text)),
      [],
    );
    for (const words of [/657 million/, /I fished in/]) assert.match(obsidian.read(BRIDGE), words);
    assert.equal(obsidian.read(AUDIT), SOURCES[AUDIT]);
  });

  await t.test("undo brings back every byte, and the log tells the whole story", async () => {
    await obsidian.command("history");
    await obsidian.click("Undo", obsidian.view("catena-history").locator("li", { hasText: "Retract State audit" }));
    await obsidian.click("Undo", obsidian.dialog);
    await obsidian.idle();
    assert.deepEqual(withoutLog(), before);
    const verbs = [...obsidian.read("wiki/log.md").matchAll(/^## \[.*?\] (\w+)/gm)].map(([, verb]) => verb);
    const story = ["ingest", "ingest", "ingest", "query", "lint", "retract", "undo"];
    assert.deepEqual(
      verbs.filter((verb) => verb !== "overview"),
      story,
    );
  });
});
