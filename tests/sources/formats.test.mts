// Real files through the built command line and its PDF.js.
import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { zipSync } from "fflate";
import { decode } from "jpeg-js";
import { temporaryVault } from "../support/cli.mts";
import { startModelServer } from "../support/model-server.mts";
import { lockedPdf, pdf } from "../support/pdf.mts";
import { SAMPLE_FILES, SAMPLES } from "./samples.mts";
import { DATA, PNG, seeing, withoutData } from "./support.mts";

const AUDIT = pdf([[["The Tana Bridge opened in the autumn of 2020.", 50, 600]]]);

test("bad files are named with their reasons, and the batch goes on", async (t) => {
  const bad = {
    "raw/locked.pdf": [lockedPdf(), /is encrypted/],
    "raw/cut.pdf": [AUDIT.subarray(0, 300), /is damaged or cut off/],
    "raw/hollow.pdf": ["%PDF-1.4\n%%EOF", /is damaged/],
    "raw/paywall.pdf": ["<!DOCTYPE html><p>Sign in", /really a \.html file/],
    "raw/huge.txt": [Buffer.alloc(20_000_001, "a "), /is over 20 MB/],
    "raw/bomb.zip": [zipSync({ "a.txt": new Uint8Array(100_000_001) }, { level: 1 }), /expands past the limit/],
    "raw/slip.zip": [zipSync({ "../a.md": Buffer.from("Words.") }), /names a path outside/],
  };
  const files = Object.fromEntries(Object.entries(bad).map(([path, [bytes]]) => [path, bytes]));
  const vault = temporaryVault(t, { ...files, "raw/z.pdf": AUDIT });
  const { sources } = (await vault.run(["compile", "--model", "builtin", "--json"])).json;
  for (const [path, [, reason]] of Object.entries(bad)) {
    const { error, warnings } = sources.find((source) => source.path === path);
    const message = error?.message ?? warnings[0];
    assert.ok(message.startsWith(`${path} `), message);
    assert.match(message, reason);
  }
  assert.match(
    vault.read("wiki/sources/z (source).md"),
    /\[\[raw\/z\.pdf#page=1\|z, p\. 1\]\]: “The Tana Bridge opened/,
  );
});

test("sheets, slides, notebooks and chats are cited by their places", async (t) => {
  const vault = temporaryVault(t, SAMPLE_FILES);
  const { sources } = (await vault.run(["compile", "--model", "builtin", "--json"])).json;
  assert.deepEqual(new Set(sources.map(({ status }) => status)), new Set(["draft"]));
  assert.equal(sources.length, Object.keys(SAMPLES).length);
  assert.match(vault.read("wiki/sources/Shares (source).md"), /Shares, Roads, row 2\]\]: “Town: Tana; Share: 15%”/);
  assert.match(vault.read("wiki/sources/Weirs (source).md"), /“Claude: The weir dates from 1820\.”/);
});

test("each provider is sent the picture in its own format", async (t) => {
  const server = await startModelServer(seeing);
  t.after(() => server.close());
  const data = PNG.toString("base64");
  const shapes = {
    anthropic: `"source":{"type":"base64","media_type":"image/png","data":"${data}"}`,
    openai: `"image_url":{"url":"data:image/png;base64,${data}"}`,
    google: `"inlineData":{"mimeType":"image/png","data":"${data}"}`,
    ollama: `"images":["${data}"]`,
  };
  const env = { ANTHROPIC_API_KEY: "k", OPENAI_API_KEY: "k", GEMINI_API_KEY: "k", GOOGLE_API_KEY: "k" };
  for (const [provider, shape] of Object.entries(shapes)) {
    const vault = temporaryVault(t, { "raw/Sign.png": PNG });
    const first = server.calls.length;
    const run = await vault.run(["compile", "--model", `${provider}:scripted`, "--base-url", server.url(provider)], {
      env,
    });
    assert.match(run.stderr, /raw\/Sign\.png: Transcribing a picture/);
    assert.ok(JSON.stringify(server.calls[first].body).includes(shape), provider);
    assert.match(vault.read("wiki/entities/Tana Bridge.md"), /Sign, transcription\]\]/);
  }
});

test("every public sample compiles or says why not", { skip: withoutData }, async (t) => {
  const vault = temporaryVault(t);
  // The benchmark reads the larger sets.
  for (const kind of ["docx", "epub", "html", "mail", "notion", "pdf", "subtitles"]) {
    cpSync(join(DATA, "formats", kind), join(vault.root, "raw", kind), { recursive: true });
  }
  const { sources } = (await vault.run(["compile", "--model", "builtin", "--json"])).json;
  const refused = sources.filter(({ status }) => status !== "draft");
  assert.deepEqual(
    refused.map(({ path, warnings }) => [path, /model that reads images/.test(warnings[0])]),
    ["book-page", "linn"].map((name) => [`raw/pdf/scanned-${name}.pdf`, true]),
  );

  const expected = {
    "pdf/two-column-latex.pdf": ["p. 1", "Lorem ipsum dolor sit amet, consectetuer adipiscing elit."],
    "docx/word_sample.docx": ["Let’s eat", "Leaves; Food: Ash, Elm, Maple; Calories per portion: 50"],
    "epub/purvis_poetry.epub": ["The Separation", "“Friend after friend departs.”"],
    "html/wikipedia-duck.html": ["", "Family: Anatidae"],
    "subtitles/youtube_dl.vtt": ["4:46", "yeah what this will happen is I'm telling"],
    "mail/fake-email-attachment.eml": ["fake-attachment.txt", "Hey this is a fake attachment!"],
  };
  for (const [path, [place, text]] of Object.entries(expected)) {
    const { passages } = (await vault.run(["passages", `raw/${path}`, "--json"])).json;
    assert.deepEqual(
      passages.find((passage) => passage.text === text),
      { place, text },
    );
  }
});

test("every public web clip compiles", { skip: withoutData }, async (t) => {
  const vault = temporaryVault(t);
  const clips = join(DATA, "clips-defuddle", "expected");
  cpSync(clips, join(vault.root, "raw"), { recursive: true });
  const { sources } = (await vault.run(["compile", "--model", "builtin", "--json"])).json;
  assert.equal(sources.length, readdirSync(clips).length);
  assert.deepEqual(
    sources.filter(({ status }) => status !== "draft").map(({ status }) => status),
    ["duplicate"],
  );
});

test("a scanned page is drawn for the model", { skip: withoutData }, async (t) => {
  const server = await startModelServer(seeing);
  t.after(() => server.close());
  const vault = temporaryVault(t, { "raw/Scan.pdf": readFileSync(join(DATA, "formats/pdf/scanned-linn.pdf")) });
  await vault.run(["compile", "--model", "ollama:scripted", "--base-url", server.url("ollama")]);
  const picture = Buffer.from(server.calls[0].body.messages.at(-1).images[0], "base64");
  assert.ok(decode(picture).height >= 1999 && picture.length > 100_000, "a full page, and not a blank one");
  assert.match(vault.read("wiki/entities/Tana Bridge.md"), /Scan\.pdf#page=1\|Scan, p\. 1, transcription/);
});
