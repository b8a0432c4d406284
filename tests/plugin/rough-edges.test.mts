// What a new user does that a careful one does not.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openObsidian, skip } from "../obsidian/index.mts";
import { startSite } from "../sources/support.mts";
import { BRIDGE, REPORT, SOURCES, openWiki } from "./setup.mts";

test("a vault of three notes is not called empty, and offers them", { skip }, async (t) => {
  const files = { "A.md": "Tea is hot.\n", "B.md": "Milk is cold.\n", "C.md": "Cups break.\n" };
  const obsidian = await openObsidian(t, { files, settings: { model: { provider: "builtin" } } });
  await obsidian.command("get-started");
  await obsidian.click("Choose a note…");
  await obsidian.page.locator(".prompt").getByText("B", { exact: true }).waitFor();
  assert.doesNotMatch(await obsidian.view("catena-welcome").innerText(), /empty/);
});

test("a double click on the ribbon or on a button acts once", { skip }, async (t) => {
  const { obsidian, home } = await openWiki(t);
  const { page } = obsidian;
  await page.evaluate(() => {
    const { jobs } = standIn.plugin.catena;
    const run = jobs.run.bind(jobs);
    window.titles = [];
    jobs.run = (title, work) => (window.titles.push(title), run(title, work));
  });
  await obsidian.openNote(REPORT);
  await obsidian.ribbon.dblclick();
  await obsidian.until(() => obsidian.exists(BRIDGE));
  await obsidian.idle();
  await obsidian.command("open-home");
  await home.locator('[data-key="raw/State audit.md"]').getByRole("button", { name: "Compile" }).dblclick();
  await obsidian.until(() => obsidian.read(BRIDGE).includes("a year late"));
  await obsidian.idle();
  assert.deepEqual(await page.evaluate(() => window.titles), ["Compile Road report", "Compile State audit"]);
});

test("a duplicate names its twin, and a page that is not found offers no settings", { skip }, async (t) => {
  const site = await startSite(t, {});
  const { obsidian, compile } = await openWiki(t, { files: { ...SOURCES, "raw/Copy.md": SOURCES[REPORT] } });
  await compile(REPORT);
  await compile("raw/Copy.md");
  await obsidian.notices.getByText(`the same text as ${REPORT}`).waitFor();

  await obsidian.command("add-source");
  await obsidian.dialog.getByLabel("Addresses, one a line").fill(`${site.url}/gone`);
  await obsidian.click("Add");
  await obsidian.notices.getByText("404").waitFor();
  assert.equal(await obsidian.page.getByRole("button", { name: "Open settings" }).count(), 0);
});

test(
  "the map suggests only names that it takes, lists a community, and drags in a window of its own",
  { skip },
  async (t) => {
    const note = (link) => `---\ntype: entity\n---\nSee [[${link}]].\n`;
    const files = {
      "wiki/planets/Mercury.md": note("Venus"),
      "wiki/planets/Venus.md": note("wiki/planets/Mercury"),
      "wiki/metals/Mercury.md": note("Lead"),
      "wiki/metals/Lead.md": note("wiki/metals/Mercury"),
    };
    const obsidian = await openObsidian(t, { files });
    const { page } = obsidian;
    await obsidian.command("open-map");
    const view = obsidian.view("catena-map");
    const panel = view.locator(".catena-map-panel");
    await panel.locator("[aria-pressed]").first().click();
    assert.equal(await panel.locator(".catena-members").getByRole("button").count(), 2);
    await obsidian.screenshots("map-community");

    const names = await view.locator("datalist option").evaluateAll((all) => all.map((option) => option.value));
    assert.deepEqual(names.toSorted(), ["Lead", "Venus", "wiki/metals/Mercury.md", "wiki/planets/Mercury.md"]);
    await view.getByLabel("Find a page").fill("wiki/metals/Mercury.md");
    await obsidian.click("Show");
    await panel.getByRole("heading", { name: "Mercury" }).waitFor();

    const drawing = await page.evaluateHandle(() => app.workspace.getLeavesOfType("catena-map")[0].view.drawing);
    await view.getByLabel("Find a page").fill("Zeppelin");
    await obsidian.click("Show");
    await panel.getByRole("alert").waitFor();
    assert.equal(await drawing.evaluate(({ marked }) => marked), undefined);

    // A frame has a document of its own, as a pop-out window does.
    await drawing.evaluate(({ container }) => {
      const frame = document.body.createEl("iframe", {
        attr: { style: "position: fixed; inset: 0; width: 600px; height: 600px" },
      });
      container.style.cssText = "position: relative; width: 500px; height: 500px";
      frame.contentDocument.body.append(container);
    });
    const centre = () => drawing.evaluate(({ sigma }) => sigma.getCamera().x);
    const before = await centre();
    await page.mouse.move(30, 30);
    await page.mouse.down();
    await page.mouse.move(200, 30, { steps: 5 });
    await page.mouse.up();
    assert.notEqual(await centre(), before);
  },
);
