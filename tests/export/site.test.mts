// The exported site in Chromium, opened from a file with the network off.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { launchBrowser, skip } from "../support/browser.mts";
import { temporaryVault } from "../support/cli.mts";
import { MARKUP, WIKI } from "./wiki.mts";

test("the site", { skip }, async (t) => {
  const [vault, out] = [temporaryVault(t, WIKI), temporaryVault(t)];
  assert.equal((await vault.run(["export", "site", out.root])).exit, 0);
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const page = await browser.newPage({ offline: true, viewport: { width: 1200, height: 750 } });
  const mishaps: string[] = [];
  page.on("pageerror", (error) => mishaps.push(error.message));
  page.on("console", (line) => line.type() === "error" && mishaps.push(line.text()));
  page.on("request", (request) => /^(file|blob):/.test(request.url()) || mishaps.push(request.url()));
  const address = pathToFileURL(join(out.root, "Wiki.html")).href;
  const heading = (name) => page.getByRole("heading", { name, exact: true }).waitFor();
  const link = (name) => page.getByRole("link", { name, exact: true }).first();
  const shot = (name) => process.env.SCREENSHOTS && page.screenshot({ path: `screenshots/site-${name}.png` });
  await page.goto(address);

  await t.test("follows links, and shows quotes and backlinks", async () => {
    await shot("pages");
    await link("Ada Quill").click();
    assert.match(await page.locator(".footnote-reference a").getAttribute("title"), /“Ada Quill has worked at Orbis/);
    await shot("page");
    await link("Orbis").click();
    await heading("Orbis");
    assert.deepEqual(await page.locator("main > ul a").allTextContents(), ["Ada Quill"]);
    assert.match(await page.locator("article pre code").textContent(), /^def power.*\n {4}return .* speed < 4/);
    await shot("blocks");
  });

  await t.test("sorts a table by number and by word", async () => {
    const sorted = async (name) => {
      await page.getByRole("button", { name }).click();
      return page.locator("tbody td:first-child").allTextContents();
    };
    assert.deepEqual(await sorted("Cost"), ["Ayre", "Holm", "Skerry"]);
    assert.deepEqual(await sorted("Cost"), ["Skerry", "Holm", "Ayre"]);
    assert.deepEqual(await sorted("Site"), ["Ayre", "Holm", "Skerry"]);
  });

  await t.test("shows math as MathML, and pictures", async () => {
    await page.goto(`${address}#/page/wiki/Kelp.md`);
    await heading("Kelp");
    assert.equal(await page.locator("article math mfrac").count(), 1);
    assert.equal(await page.locator("article [href*=example]").count(), 0);
    await page.waitForFunction(
      () => document.querySelector<HTMLImageElement>("img[alt='A frond']")?.naturalWidth === 40,
    );
    await shot("math");
  });

  await t.test("searches by prefix, without accents and in Chinese", async () => {
    for (const [query, title] of Object.entries({ seawe: "Kelp", cafe: "Salmon", 发电: "Turbine" })) {
      await page.getByRole("searchbox").fill(query);
      await page
        .locator("main li")
        .filter({ has: link(title) })
        .waitFor();
      assert.equal(await page.getByRole("status").textContent(), "1 page found.");
    }
    await shot("search");
  });

  await t.test("draws the map, where a click chooses a page and two open it", async () => {
    await page.goto(`${address}#/map/wiki/Seal.md`);
    await heading("Seal");
    await shot("map");
    await page.getByRole("button", { name: /\(3\)/ }).click();
    assert.equal(await page.locator("aside h2").count(), 0);
    await page.clock.install();
    await page.getByRole("img").click();
    await heading("Seal");
    // Past the time in which a second click would make the first a double click.
    await page.clock.fastForward(400);
    await page.getByRole("img").dblclick();
    await page.locator("article", { hasText: "It hunts" }).waitFor();
  });

  await t.test("keeps markup as text everywhere", async () => {
    for (const view of ["pages", "search/onerror", "map/wiki/Trap.md", "page/wiki/Trap.md"]) {
      await page.goto("about:blank");
      await page.goto(`${address}#/${view}`);
      await page.getByText(MARKUP, { exact: true }).first().waitFor();
      assert.equal(await page.locator("main :is(img, b, svg, script, [href^=javascript])").count(), 0, view);
      assert.equal(await page.evaluate(() => window.ran), undefined);
    }
    assert.equal(await page.title(), `${MARKUP} · Wiki`);
  });

  await t.test("has GraphML that parses, with markup as text", async () => {
    await vault.run(["graph", "--graphml", join(out.root, "wiki.graphml")]);
    const found = await page.evaluate((xml) => {
      const parsed = new DOMParser().parseFromString(xml, "application/xml");
      return ["label", "relation"].map((key) =>
        [...parsed.querySelectorAll(`[key=${key}]`)].map((data) => data.textContent),
      );
    }, out.read("wiki.graphml"));
    assert.deepEqual(found, [["Ada Quill", "Kelp", "Orbis", "Salmon", "Seal", MARKUP, "Turbine"], ["works at"]]);
  });
  assert.deepEqual(mishaps, []);
});

test("a large site is a folder, whose pages load as they are opened", { skip }, async (t) => {
  const many = Array.from({ length: 500 }, (_, at) => [`wiki/more/P${at}.md`, `Word${at}x.\n`]);
  const [vault, out] = [temporaryVault(t, { ...WIKI, ...Object.fromEntries(many) }), temporaryVault(t)];
  assert.match((await vault.run(["export", "site", out.root])).stdout, /Open index\.html/);
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const page = await browser.newPage({ offline: true });
  const [loaded, mishaps]: string[][] = [[], []];
  page.on("pageerror", (error) => mishaps.push(error.message));
  page.on("request", (request) => loaded.push(request.url().split("/").at(-2)));
  await page.goto(`${pathToFileURL(join(out.root, "index.html")).href}#/page/wiki/Kelp.md`);
  await page.waitForFunction(() => document.querySelector<HTMLImageElement>("img")?.naturalWidth === 40);
  assert.deepEqual(loaded.slice(1, 3), ["pages", "pictures"]);
  assert.deepEqual(await page.locator("main > ul a").allTextContents(), ["Salmon", "Seal"]);

  await page.getByRole("searchbox").fill("seaweed");
  await page.getByRole("link", { name: "Kelp" }).waitFor();
  await page.getByRole("link", { name: "Map", exact: true }).click();
  await page.getByRole("img", { name: "Map of the wiki" }).waitFor();
  rmSync(join(out.root, "pages"), { recursive: true });
  await page.evaluate(() => (location.hash = "#/page/wiki/Seal.md"));
  await page.getByText("Keep the site's folder together").waitFor();
  assert.deepEqual(mishaps, []);
});
