// What release 040b3bd stored opens whole, costs nothing again, and goes on growing.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { STATE } from "../support/cli.mts";
import { format1Vault } from "../support/format-1.mts";
import { startModelServer } from "../support/model-server.mts";
import { scriptedModel } from "../support/scripted-model.mts";

const LINE = "wiki/entities/Orsa Funicular.md";
const QUEUED = ["raw/Bell.md", "raw/Trout.md"];
const BY_HAND = ["A ride takes about four minutes.", "I rode it in June, and  *loved* the bell.", "rating: 5"];

async function open(t: TestContext, name?: "adopted") {
  const vault = format1Vault(t, name);
  const server = await startModelServer(
    scriptedModel(["Orsa Funicular", "Heron Reservoir", "Quay Ferry", "Salt Museum"]),
  );
  t.after(() => server.close());
  const json = async (...args: string[]) => {
    const result = await vault.run([...args, "--json"]);
    assert.ok(result.exit === 0 || (args[0] === "lint" && result.exit === 3), result.stdout + result.stderr);
    return result.json;
  };
  const compile = (...args: string[]) =>
    json("compile", "--model", "compatible:scripted", "--base-url", server.url(), ...args);
  return { vault, server, json, compile };
}

/** The paths of the sources in each state. */
function byState(sources: { path: string; status: string }[]): Record<string, string[]> {
  const states: Record<string, string[]> = {};
  for (const { path, status } of sources) (states[status] ??= []).push(path);
  return states;
}

function assertKept(page: string) {
  for (const text of BY_HAND) assert.ok(page.includes(text), `${text} is lost:\n${page}`);
  assert.doesNotMatch(page, /slowest triumph/);
  assert.match(page, /\[!dispute\] How long is the track\?/);
  assert.match(page, /\[!resolved\] What did the restoration cost\?\n.*~~The restoration cost 4\.2 million crowns\.~~/);
}

test("reading commands find everything, and change nothing", async (t) => {
  const { vault, json } = await open(t);
  const before = vault.files();
  const status = await json("status");
  const { compiled, ...others } = byState(status.sources);
  assert.equal(compiled.length, 13);
  assert.deepEqual(others, { new: QUEUED, retracted: ["raw/Rumour.md"], draft: ["raw/Station.txt"] });
  assert.deepEqual([status.pages, status.stale, status.corrections, status.queued], [16, [], [], QUEUED]);
  const disputes = status.disputes.filter(({ page }) => page === LINE);
  assert.deepEqual(
    disputes.map(({ resolved, sides }) => [resolved, sides.map(({ rejected }) => rejected)]),
    [
      [false, [false, false]],
      [true, [true, false]],
    ],
  );

  assert.match(JSON.stringify(await json("search", "kitchen table")), /wiki\/entities\/Tarn Head Trust\.md/);
  assert.equal((await json("memory")).entries.length, 2);
  const { findings } = await json("lint");
  const rules = findings.map(({ rule }) => rule);
  for (const rule of ["stale-quote", "changed-source", "missing-source", "broken-footnote", "active-content"])
    assert.ok(!rules.includes(rule), JSON.stringify(findings));
  assert.ok(
    !findings.some(({ rule, path }) => rule === "orphan" && path.includes("Water ballast")),
    "it was dismissed",
  );
  const { citations } = await json("ask", "Who founded the Tarn Head Trust?", "--model", "builtin");
  assert.ok(citations.some(({ quote }) => quote.includes("founded in 2012 by Mara Voss")));
  assert.deepEqual(vault.files(), before);
});

test("nothing that was compiled is paid for again, with or without the caches", async (t) => {
  const { vault, server, json, compile } = await open(t);
  const { compiled, draft } = byState((await json("status")).sources);
  assert.deepEqual((await compile("--estimate")).sources, QUEUED);
  const prose = (text: string) => text.slice(text.indexOf("\n---\n"), text.indexOf("\n[^")).replace(/\[\^.*?\]/g, "");
  const before = prose(vault.read(LINE));
  for (const path of QUEUED) rmSync(join(vault.root, path));
  await compile(...compiled, ...draft);
  rmSync(join(vault.root, STATE), { recursive: true });
  await compile();
  assert.equal(server.calls.length, 0);
  assert.equal(prose(vault.read(LINE)), before);
  const status = await json("status");
  assert.deepEqual([byState(status.sources).compiled, status.stale], [compiled, []]);
});

test("the history is listed, and its operations can be undone", async (t) => {
  const { vault, json } = await open(t);
  const history = await json("history");
  assert.deepEqual([history.length, history[0].title], [18, "Dismiss a finding"]);
  await json("undo");
  await json("undo", history.find(({ title }) => title === "Write the graph report").id);
  const files = vault.files();
  assert.ok(!("wiki/catena-dismissed.md" in files) && !("wiki/Graph report.md" in files));
  assertKept(vault.read(LINE));
});

test("the interrupted batch goes on", async (t) => {
  const { vault, json, compile } = await open(t);
  assert.deepEqual(byState((await compile("--resume")).sources), { compiled: QUEUED });
  assert.deepEqual((await json("status")).queued, []);
  const page = vault.read("wiki/entities/Heron Reservoir.md");
  assert.match(page, /stocked with trout/);
  assert.match(page, /description: The pond above the village\./);
  assertKept(vault.read(LINE));
});

test("a compile keeps the edits and deletions, and sends only sources", async (t) => {
  const { vault, server, compile } = await open(t);
  vault.write(
    "raw/Paint.md",
    "The Orsa Funicular has green cars. The Quay Ferry is white. The Quay Ferry has a mast.\n",
  );
  vault.write(
    "raw/Engineering brief.md",
    `${vault.read("raw/Engineering brief.md")}\nThe Orsa Funicular has a siding.\n`,
  );
  const report = await compile();
  const page = vault.read(LINE);
  assertKept(page);
  assert.ok(page.includes("green cars") && page.includes("has a siding"), page);
  assert.match(page + JSON.stringify(report), /\+15 °C/, "the edit that format 1 misses stays, or is reported");
  assert.ok(!("wiki/entities/Quay Ferry.md" in vault.files()));
  assert.match(vault.read("wiki/index.md"), /Start with the funicular itself\./);
  assert.doesNotMatch(server.calls.map(({ prompt }) => prompt).join(), /locker code|pump house|Goldcrest/);
});

test("a retraction reaches the pages and every form of saved answer", async (t) => {
  const { vault, json } = await open(t);
  const sources = ["raw/Gazette.html", "raw/Ridership.csv", "raw/Maintenance plan.docx", "raw/Notice.png"];
  await json("retract", "--model", "builtin", ...sources);
  for (const [path, text] of Object.entries(vault.files()).filter(([path]) => /^wiki\/(?!evaluations)/.test(path)))
    assert.doesNotMatch(text, /430 metres|14 volunteers|44,?900|each October|Dogs ride/, path);
  const page = vault.read(LINE);
  for (const text of [...BY_HAND, "412 metres", "5.1 million"]) assert.ok(page.includes(text), text);
  assert.match(vault.read("wiki/answers/Seats in the cars.md"), /\| Birch \| 32/);
});

test("the adopted wiki keeps its covered source and its own text", async (t) => {
  const { vault, server, json, compile } = await open(t, "adopted");
  const states = { compiled: ["raw/articles/Harvest.md"], covered: ["raw/articles/Salt.md"] };
  assert.deepEqual(byState((await json("status")).sources), states);
  await compile();
  assert.equal(server.calls.length, 0);
  vault.write("raw/articles/Shop.md", "The Salt Museum has a shop. The Salt Museum closes on Mondays.\n");
  await compile();
  assert.match(vault.read("wiki/concepts/Salt Museum.md"), /opened in 1988[^]*has a shop|has a shop[^]*opened in 1988/);
  assert.match(vault.read("wiki/index.md"), /- \[\[lenn-salt-pans\]\] - where the salt is made/);
});
