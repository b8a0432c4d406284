import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { strFromU8, unzipSync } from "fflate";
import { layOut } from "../../plugin/map/layout.ts";
import { assertConformant } from "../export/bundle.mts";
import { MARKUP, WIKI } from "../export/wiki.mts";
import { openObsidian, skip } from "../obsidian/index.mts";

test("the map shows communities, neighbours and paths, with markup as text", { skip }, async (t) => {
  const obsidian = await openObsidian(t, { files: WIKI });
  await obsidian.command("open-map");
  const view = obsidian.view("catena-map");
  const [stage, panel] = [view.getByRole("img"), view.locator(".catena-map-panel")];
  await stage.locator("canvas.sigma-nodes").waitFor();
  const colours = await panel
    .locator(".catena-swatch")
    .evaluateAll((all) => all.map((el) => getComputedStyle(el).backgroundColor));
  assert.equal(new Set(colours).size, 2);
  await obsidian.screenshots("map");

  await obsidian.click(MARKUP, panel);
  assert.equal(await panel.getByRole("heading").textContent(), MARKUP);
  assert.equal(await view.locator("img, b, script").count(), 0);
  assert.equal(await obsidian.page.evaluate(() => window.ran), undefined);

  // That page is now in the middle of the drawing.
  await obsidian.click("Back to the overview");
  await stage.click();
  await panel.getByRole("heading", { name: MARKUP }).waitFor();

  await view.getByLabel("Find a page").fill("orbis");
  await view.getByLabel("Path to…").fill("Ada Quill");
  await obsidian.click("Show");
  await panel.getByText("“Ada Quill has worked at Orbis since 2019.”").waitFor();
  assert.deepEqual(await panel.locator(".catena-badge").allTextContents(), [
    "Written link",
    "Ada Quill works at Orbis",
  ]);
  await obsidian.screenshots("map-path");

  await view.getByLabel("Path to…").fill("Zeppelin");
  await obsidian.click("Show");
  await panel.getByRole("alert").getByText("No page of the graph is called “Zeppelin”").waitFor();

  await obsidian.command("graph-report");
  await obsidian.until(() => obsidian.exists("wiki/Graph report.md"));
  await obsidian.idle();
  assert.doesNotMatch(obsidian.read("wiki/Graph report.md"), /<img|<b>/);
});

test("a large graph is packed at once, a disc for each community with its hub in the middle", () => {
  const sizes = [1200, 600, 300, 40, 2, ...Array(200).fill(1)];
  const nodes = sizes.flatMap((size, community) =>
    Array.from({ length: size }, (_, degree) => ({ community, degree })),
  );
  let points = [];
  layOut({ nodes, edges: [] }, sizes, (shown) => (points = shown));
  const apart = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);
  const discs = sizes.map((_, community) => {
    const own = points.filter((_, at) => nodes[at].community === community);
    return { centre: own.at(-1), radius: Math.max(...own.map((point) => apart(point, own.at(-1)))) };
  });
  assert.equal(points.length, nodes.length);
  for (const [at, one] of discs.entries())
    for (const other of discs.slice(at + 1)) assert.ok(apart(one.centre, other.centre) > one.radius + other.radius);
});

test("exports land in the vault under free names", { skip }, async (t) => {
  const obsidian = await openObsidian(t, { files: { ...WIKI, "exports/Wiki.html": "Mine." } });
  const run = async (format, path, fill = async () => {}) => {
    await obsidian.command(`export-${format}`);
    await fill();
    await obsidian.click("Export", obsidian.dialog);
    await obsidian.notices.getByText(path).waitFor();
    await obsidian.page.evaluate(() => document.querySelectorAll(".notice").forEach((notice) => notice.click()));
    return readFileSync(join(obsidian.vault, path));
  };
  assert.match(String(await run("site", "exports/Wiki 2.html")), /^<!doctype html>[^]*sigma/);
  assert.equal(obsidian.read("exports/Wiki.html"), "Mine.");

  const zipped = unzipSync(
    await run("okf", "exports/Wiki bundle.zip", () => obsidian.dialog.getByRole("checkbox").check()),
  );
  const bundle = Object.fromEntries(Object.entries(zipped).map(([path, bytes]) => [path, strFromU8(bytes)]));
  assertConformant(bundle);
  assert.match(bundle["references/Report.md"], /watchman/);

  const pack = await run("pack", "exports/seal (pack).md", async () => {
    await obsidian.dialog.getByLabel("Topic").fill("seal");
    await obsidian.screenshots("export-pack");
  });
  assert.match(String(pack), /## Seal\n\nIt hunts Salmon near the Kelp\./);
});
