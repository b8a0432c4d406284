import assert from "node:assert/strict";
import { test } from "node:test";
import { skip } from "../obsidian/index.mts";
import { AUDIT, BRIDGE, REPORT, SOURCES, openWiki } from "./setup.mts";

test("the pane follows the open note: a page, a source, and any other", { skip }, async (t) => {
  const files = { ...SOURCES, "Trip.md": "We fished in the Tana River.\n" };
  const { obsidian, compile } = await openWiki(t, { files });
  const pane = obsidian.view("catena-note");
  await compile(REPORT);
  await compile(AUDIT);
  obsidian.write(AUDIT, SOURCES[AUDIT].replace("710", "720"));
  await obsidian.noticed(AUDIT);

  await obsidian.openNote(BRIDGE);
  await obsidian.statusBar.getByText("From 2 sources").click();
  await pane.getByText("1 stale").waitFor();
  assert.match(
    await pane.innerText(),
    /^Halvorsen Bridge\s+Revise…\s+Compare with…\s+Sources 2\s+Road report[^]*State audit\s+1 stale/,
  );
  await obsidian.screenshots("pane-page");
  await obsidian.click("Revise…", pane);
  await obsidian.click("Cancel", obsidian.dialog);

  await pane.getByRole("link", { name: "State audit" }).click();
  await pane.getByText("Pages that it fed").waitFor();
  assert.match(await pane.innerText(), /^State audit\s+Summary\s+Changed\s+Compile\s+Retract[^]*Halvorsen Bridge/);
  await obsidian.screenshots("pane-source");

  await obsidian.openNote("Trip.md");
  await pane.getByText("What the wiki knows").waitFor();
  assert.deepEqual(await pane.getByRole("link").allInnerTexts(), ["Tana River"]);
  await obsidian.screenshots("pane-note");
});
