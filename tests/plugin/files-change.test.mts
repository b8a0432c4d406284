// What follows when a person or sync deletes, overwrites, renames or moves the files of a compiled wiki.
import assert from "node:assert/strict";
import { test } from "node:test";
import { skip } from "../obsidian/index.mts";
import { assertValidWiki } from "../support/valid-wiki.mts";
import { AUDIT, BRIDGE, REPORT, RIVER, SOURCES, SURVEY, openWiki } from "./setup.mts";

const [RENAMED, MOVED] = ["raw/Audit of 2022.md", "Water survey.md"];

test("files that change under the wiki", { skip }, async (t) => {
  const { obsidian, server, compile, home } = await openWiki(t);
  const { page } = obsidian;
  const rowOf = (path) => home.locator(`[data-key="${path}"]`);
  const shows = (path, state) => rowOf(path).getByText(state, { exact: true }).waitFor();
  const move = (from, to) =>
    page.evaluate(([from, to]) => app.vault.rename(app.vault.getFileByPath(from), to), [from, to]);
  const compileWaiting = async (button) => {
    await obsidian.click(button, home);
    await obsidian.click("Compile", obsidian.dialog);
    await obsidian.idle();
  };
  const screenshots = async (name, path) => {
    await obsidian.command("open-home");
    await rowOf(path).scrollIntoViewIfNeeded();
    await obsidian.screenshots(name);
  };

  await compile(REPORT);
  const olderBridge = obsidian.read(BRIDGE);
  await compile(AUDIT);
  await obsidian.command("open-home");

  await t.test("a deleted page stays away until it is asked for", async () => {
    await page.evaluate((path) => app.fileManager.trashFile(app.vault.getFileByPath(path)), RIVER);
    await home.getByText("Missing pages").waitFor();
    await screenshots("home-missing-page", RIVER);
    await compile(REPORT);
    assert.equal(obsidian.exists(RIVER), false);

    await obsidian.click("Write it again", rowOf(RIVER));
    await shows(REPORT, "Incomplete");
    await home.getByText("Missing pages").waitFor({ state: "detached" });
    await screenshots("home-write-again", REPORT);
    await compileWaiting("Compile 2 sources");
    await shows(REPORT, "Compiled");
    assert.match(obsidian.read(RIVER), /Atlantic salmon\.\[\^c-[^]*border with Finland/);
    assertValidWiki(obsidian.files(), SOURCES);
  });

  await t.test("a page that an older copy overwrote is repaired by a compile", async () => {
    obsidian.write(BRIDGE, olderBridge);
    await shows(AUDIT, "Incomplete");
    await shows(REPORT, "Compiled");
    await screenshots("home-incomplete", AUDIT);
    await obsidian.click("Compile", rowOf(AUDIT));
    await shows(AUDIT, "Compiled");
    await obsidian.idle();
    for (const words of ["September 2020", "657 million", "710 million", "a year late"]) {
      const sentences = obsidian.read(BRIDGE).match(new RegExp(`${words}[^.]*\\.\\[\\^c-`, "g"));
      assert.equal(sentences?.length, 1, words);
    }
    assertValidWiki(obsidian.files(), SOURCES);
  });

  await t.test("a renamed source costs no call, and its citations follow", async () => {
    const calls = server.calls.length;
    await move(AUDIT, RENAMED);
    await shows(RENAMED, "Renamed");
    await screenshots("home-renamed", RENAMED);
    await obsidian.click("Compile", rowOf(RENAMED));
    await shows(RENAMED, "Compiled");
    await obsidian.idle();
    await screenshots("home-relinked", RENAMED);
    assert.equal(server.calls.length, calls);
    assert.match(obsidian.read(BRIDGE), /\[\[raw\/Audit of 2022[^\]]*\]\]: “The auditors put/);
    const { [AUDIT]: text, ...others } = SOURCES;
    assertValidWiki(obsidian.files(), { ...others, [RENAMED]: text });
  });

  await t.test("what is added to a source outside the sources folder is sent only on the person's word", async () => {
    const sentSince = (call) => JSON.stringify(server.calls.slice(call).map(({ body }) => body));
    const calls = server.calls.length;
    await move(SURVEY, MOVED);
    // Compiling it by name would already be the person's word, so a batch relinks it.
    obsidian.write("raw/Tolls.md", "Nobody pays a toll on the Halvorsen Bridge.\n");
    await shows(MOVED, "Renamed");
    await compileWaiting("Compile 2 sources");
    await shows(MOVED, "Compiled");
    assert.match(obsidian.read(RIVER), /\[\[Water survey[^\]]*\]\]: “The Tana River freezes/);
    assert.doesNotMatch(sentSince(calls), /Divers counted/);

    await obsidian.openNote(MOVED);
    await obsidian.editor.fill(`${SOURCES[SURVEY]}\nOtters live by the Tana River.\n`);
    await shows(MOVED, "Held");
    await screenshots("home-held-outside", MOVED);
    // Another source gives the batch work on the page that the held one fed.
    obsidian.write("raw/Ferry.md", "A ferry crossed the Tana River until 1948.\n");
    await shows("raw/Ferry.md", "New");
    await compileWaiting("Compile 1 source");
    assert.match(obsidian.read(RIVER), /ferry crossed/);
    assert.doesNotMatch(sentSince(calls), /Otters/);
    assert.doesNotMatch(obsidian.read(RIVER), /Otters/);

    await shows(MOVED, "Held");
    await obsidian.click("Compile", rowOf(MOVED));
    await shows(MOVED, "Compiled");
    await obsidian.idle();
    assert.match(obsidian.read(RIVER), /Otters live by the Tana River\.\[\^c-/);
  });

  await t.test("compiling all sources relinks a renamed one, also when nothing else waits", async () => {
    const calls = server.calls.length;
    await move(REPORT, "raw/Roads.md");
    await shows("raw/Roads.md", "Renamed");
    await obsidian.click("Compile 1 source", home);
    await obsidian.until(async () => {
      if (await obsidian.dialog.isVisible()) await obsidian.click("Compile", obsidian.dialog);
      return obsidian.read(BRIDGE).includes("[[raw/Roads");
    });
    await obsidian.idle();
    assert.equal(server.calls.length, calls);
  });
});
