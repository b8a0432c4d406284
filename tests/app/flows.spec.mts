// The main flows, one after the other on one vault, with the built-in drafter.
import assert from "node:assert/strict";
import { browser } from "@wdio/globals";
import { obsidianPage } from "wdio-obsidian-service";
import { assertValidWiki, pagesOf } from "../support/valid-wiki.mts";
import { click, command, fill, idle, notes, openVault, shows, until } from "./driver.mts";

const [REPORT, AUDIT] = ["raw/Road report.md", "raw/State audit.md"];
const SOURCES = {
  [REPORT]: `The Halvorsen Bridge opened to traffic in September 2020. The Halvorsen Bridge carries the road over the Tana River. The Halvorsen Bridge has two lanes and a path for bicycles.

The Tana River is known for its Atlantic salmon. The Tana River marks the border with Finland for much of its length.
`,
  [AUDIT]: `The auditors put the cost of the Halvorsen Bridge at 710 million kroner. Work on the Halvorsen Bridge ended a year late. The Halvorsen Bridge was paid for by the state.
`,
};
const BRIDGE = "wiki/entities/Halvorsen Bridge.md";

const view = (name: string): string => `.workspace-leaf-content[data-type="catena-${name}"]`;
const prose = (): string => pagesOf(notes()).join("\n");
const press = (within: string): Promise<void> => click(`${within} button.mod-cta`);

async function confirm(): Promise<void> {
  await press(".catena-modal");
  await idle();
}

describe("the plugin", () => {
  before(() => openVault(SOURCES));

  it("loads, and its worker reads the vault", async () => {
    await command("open-home");
    await shows(view("home"), "State audit");
    assert.deepEqual(notes(), SOURCES);
  });

  it("compiles a note, and writes nothing until the review is accepted", async () => {
    await command("compile-note", REPORT);
    await shows(view("review"), "opened to traffic");
    assert.deepEqual(notes(), SOURCES);
    await press(view("review"));
    await idle();
    assert.match(notes()[BRIDGE] ?? "", /opened to traffic in September 2020/);
    assertValidWiki(notes(), SOURCES);
  });

  it("compiles the rest as a batch", async () => {
    await command("compile-all");
    await confirm();
    assert.match(notes()[BRIDGE] ?? "", /710 million/);
    assertValidWiki(notes(), SOURCES);
  });

  it("writes only links that the app resolves", async () => {
    await until("the app has read the page, and has no unresolved link", () =>
      browser.executeObsidian(
        ({ app: { metadataCache } }, page, source) =>
          source in (metadataCache.resolvedLinks[page] ?? {}) &&
          Object.values(metadataCache.unresolvedLinks).every((links) => Object.keys(links).length === 0),
        BRIDGE,
        AUDIT,
      ),
    );
  });

  it("answers a question, and saves the answer as a page", async () => {
    await command("ask");
    await fill(`${view("ask")} textarea`, "When did the Halvorsen Bridge open to traffic?");
    await press(view("ask"));
    await shows(`${view("ask")} .catena-answer`, "September 2020");
    await click(view("ask"), "Save as a page");
    await confirm();
    const saved = pagesOf(notes()).filter(([path]) => path.startsWith("wiki/answers/"));
    assert.match(saved.join(), /September 2020/);
  });

  it("finds a dead link, and fixes it after a preview", async () => {
    const note = "wiki/concepts/Crossings.md";
    await obsidianPage.write(note, "---\ntype: concept\n---\nSee [[roads/Halvorsen Bridge|the bridge]].\n");
    await command("lint");
    await shows(view("health"), "Dead links");
    await command("lint-fix");
    await confirm();
    assert.match(notes()[note] ?? "", /\[\[wiki\/entities\/Halvorsen Bridge\|the bridge]]/);
  });

  it("retracts a source, and undoes that", async () => {
    const before = pagesOf(notes());
    await command("retract-source", AUDIT);
    await press(".catena-modal");
    await press(view("review"));
    await idle();
    assert.doesNotMatch(prose(), /710 million|a year late/);
    assert.match(prose(), /September 2020/);

    await command("undo");
    await confirm();
    assert.deepEqual(pagesOf(notes()), before);
  });

  it("works again after being turned off and on", async () => {
    await obsidianPage.disablePlugin("catena-wiki");
    await assert.rejects(command("open-home"));
    await obsidianPage.enablePlugin("catena-wiki");
    await command("history");
    await shows(view("history"), "Road report");
  });
});
