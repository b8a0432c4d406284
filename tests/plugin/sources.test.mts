// Sources other than notes, in the stand-in. It lends the plugin the npm build of PDF.js, and no Node modules.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { openObsidian, skip } from "../obsidian/index.mts";
import { SAMPLE_FILES, SAMPLES } from "../sources/samples.mts";
import { DATA, PNG, seeing, startSite, withoutData } from "../sources/support.mts";
import { temporaryVault } from "../support/cli.mts";
import { startModelServer } from "../support/model-server.mts";

test("Add source saves an address and a picked file", { skip }, async (t) => {
  const site = await startSite(t, {
    "/tana": [{ "content-type": "text/html" }, '<title>Tana</title><p>The Tana is a river.<img src="/a.png">'],
    "/a.png": [{}, PNG],
  });
  const obsidian = await openObsidian(t);
  await obsidian.command("add-source");
  await obsidian.dialog.getByLabel("Addresses, one a line").fill(`${site.url}/tana`);
  const file = { name: "Tolls.csv", mimeType: "text/csv", buffer: Buffer.from("Town,Toll\nTana,5") };
  await obsidian.dialog.locator("input[type=file]").setInputFiles(file);
  await obsidian.screenshots("add-source");
  await obsidian.click("Add");
  await obsidian.notices.getByText("Added 2 sources").waitFor();
  assert.match(obsidian.read("raw/Tana.md"), /The Tana is a river\.\n\n!\[\[raw\/assets\//);
  assert.equal(obsidian.read("raw/Tolls.csv"), "Town,Toll\nTana,5");
});

test("sheets, slides, notebooks and chats are read in the worker", { skip }, async (t) => {
  const obsidian = await openObsidian(t, { files: SAMPLE_FILES });
  for (const [path, [, expected]] of Object.entries(SAMPLES)) {
    const { passages } = await obsidian.page.evaluate(
      (path) => standIn.plugin.catena.core.call("passages", { path }),
      path,
    );
    assert.deepEqual(
      passages.map(({ place, text }) => `${place}: ${text}`),
      expected,
    );
  }
});

test("a folder of the vault compiles as a repository", { skip }, async (t) => {
  const files = {
    "app/.gitignore": "out.py",
    "app/out.py": "# Ignored.",
    "app/a.py": "# Counts cars. Opens the gate.",
  };
  const obsidian = await openObsidian(t, { files, settings: { model: { provider: "builtin" } } });
  await obsidian.command("compile-code");
  await obsidian.dialog.getByLabel("Folder in this vault").fill("app");
  await obsidian.click("Continue");
  await obsidian.click(/^Compile|^Start/, obsidian.dialog);
  await obsidian.until(() => obsidian.exists("wiki/code/app/app › top level.md"));
  await obsidian.idle();
  assert.doesNotMatch(obsidian.read("raw/app (code)/top level.md"), /Ignored/);
});

test("a PDF gives the command line's quotes, and a scan is drawn", { skip: skip || withoutData }, async (t) => {
  const sample = (name) => readFileSync(join(DATA, "formats/pdf", name));
  const files = { "raw/Paper.pdf": sample("two-column-latex.pdf"), "raw/Scan.pdf": sample("scanned-linn.pdf") };
  const server = await startModelServer(seeing);
  t.after(() => server.close());
  const settings = { model: { provider: "ollama", name: "scripted", base_url: server.url("ollama") } };
  const obsidian = await openObsidian(t, { files, settings });
  const call = (name, request) =>
    obsidian.page.evaluate((both) => standIn.plugin.catena.core.call(...both), [name, request]);

  const expected = (await temporaryVault(t, files).run(["passages", "raw/Paper.pdf", "--json"])).json;
  assert.deepEqual(await call("passages", { path: "raw/Paper.pdf" }), expected);
  await call("compile", { paths: ["raw/Scan.pdf"] });
  assert.ok(server.calls[0].body.messages.at(-1).images[0].length > 100_000);
  assert.match(obsidian.read("wiki/entities/Tana Bridge.md"), /p\. 1, transcription/);
});
