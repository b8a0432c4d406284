// What only a real PDF.js shows: how glyphs, fonts, lines and forms reach the core.
import assert from "node:assert/strict";
import { test } from "node:test";
import { decode } from "jpeg-js";
import { temporaryVault } from "../support/cli.mts";
import { startModelServer } from "../support/model-server.mts";
import { pdfOf } from "../support/pdf.mts";
import { seeing } from "./support.mts";

const text = (words: string, x: number, y: number, font = "F 10"): string =>
  `BT/${font} Tf ${x} ${y} Td(${words})Tj ET\n`;
const stream = (content: string): string => `<</Length ${content.length}>>stream\n${content}\nendstream`;
const PROSE = text("The fee is due in March.", 70, 500);

/** A font `M` whose codes stand for other characters. */
function mapped(ranges: string) {
  const map = `/CIDInit /ProcSet findresource begin 12 dict begin begincmap 1 begincodespacerange <00> <FF> endcodespacerange ${ranges} endcmap end end`;
  return { fonts: "/M<</Type/Font/Subtype/Type1/BaseFont/Helvetica/ToUnicode 3 0 R>>", objects: [stream(map)] };
}

function arabic(sentence: string): Buffer {
  // Drawn from left to right, with lam-alef as one glyph.
  const glyphs = sentence.match(/ل[اأإآ]|./g)!.reverse();
  const codes = [...new Set(glyphs)].filter((glyph) => glyph !== " ");
  const code = (glyph: string): number => (glyph === " " ? 32 : 65 + codes.indexOf(glyph));
  const pairs = codes.map(
    (glyph) => `<${code(glyph).toString(16)}> <${Buffer.from(glyph, "utf16le").swap16().toString("hex")}>`,
  );
  const drawn = text(String.fromCharCode(...glyphs.map(code)), 300, 700, "M 12");
  return pdfOf([drawn], mapped(`${pairs.length} beginbfchar ${pairs.join(" ")} endbfchar`));
}

const minus = {
  fonts:
    "/M<</Type/Font/Subtype/Type3/FontBBox[0 0 700 700]/FontMatrix[.001 0 0 .001 0 0]/FirstChar 3/LastChar 3/Widths[700]/Encoding<</Differences[3/MacMinus]>>/CharProcs<</MacMinus 3 0 R>>>>",
  objects: [stream("700 0 60 230 640 290 d1 60 230 580 60 re f")],
};
const field = (keys: string, box: string): string => `<</Type/Annot/Subtype/Widget/T(${box})/Rect[${box}]${keys}>>`;
const form = `/Annots[${field("/FT/Tx/V(Mira Tolland)", "110 696 250 710")}${field("/FT/Btn/V/Off/AP<</N<</Yes 3 0 R>>>>", "56 658 66 668")}]`;
const shifted = [700, 686, 672, 658].map((y) =>
  text("The Orrin weir was rebuilt after a flood that took away the gates", 70, y, "M 10"),
);
/** Each letter stands where Helvetica's widths put it, and again a little to the right. */
const bold = [70, 76.67, 83.89, 91.11, 96.67, 102.23].flatMap((x, at) =>
  [0, 0.4].map((shift) => text("EUR250"[at], x + shift, 700)),
);

/** Each file, with its first passages and what its note says. */
const CASES: Record<string, [Buffer, string[], RegExp?]> = {
  ligature: [arabic("حل المشكلات من خلال الأدوات"), ["حل المشكلات من خلال الأدوات"]],
  minus: [
    pdfOf(["BT/F 10 Tf 70 700 Td(The potential was )Tj/M 10 Tf(\\003)Tj/F 10 Tf(0.94 V.)Tj ET"], minus),
    ["The potential was �0.94 V."],
    /signs that are given as �/,
  ],
  garbled: [
    pdfOf([shifted.join(""), PROSE], mapped("1 beginbfrange <41> <7A> <0024> endbfrange")),
    ["The fee is due in March."],
    /1 page with garbled text \(1\)/,
  ],
  twice: [pdfOf([bold.join("") + PROSE]), ["EUR250"]],
  figure: [
    pdfOf([text("2,400", 70, 700, "F 40") + text("new jobs created", 70, 686) + PROSE]),
    ["2,400 new jobs created"],
  ],
  raised: [
    pdfOf(["BT/F 10 Tf 70 700 Td(The culture held 10)Tj/Span BMC 55 Tz(6)Tj EMC 100 Tz( cells.)Tj ET"]),
    ["The culture held 10^6 cells."],
  ],
  struck: [
    pdfOf([`${text("The price is 500 400 euros.", 70, 700)}123 703 m 140 703 l S`]),
    ["The price is ~~500~~ 400 euros."],
  ],
  band: [pdfOf([`12 w 70 703 m 178 703 l S ${text("The price is 400 euros.", 72, 700)}`]), ["The price is 400 euros."]],
  reviewed: [
    pdfOf([text("The price is 500 400 euros.", 70, 700)], {
      page: "/Annots[<</Subtype/StrikeOut/Rect[123 697 140 709]/QuadPoints[123 709 140 709 123 697 140 697]>>]",
    }),
    ["The price is ~~500~~ 400 euros."],
  ],
  printedBox: [
    pdfOf([`56 699 9 9 re S ${text("The mill has asbestos.", 70, 700)}`]),
    ["� The mill has asbestos."],
    /signs that are given as �/,
  ],
  form: [
    pdfOf([text("Owner:", 70, 700) + text("The mill has asbestos.", 70, 660)], { page: form, objects: [stream("")] }),
    ["Owner: Mira Tolland", "☐ The mill has asbestos."],
  ],
};

test("a PDF's text keeps its meaning, or a note says what is doubtful", async (t) => {
  const vault = temporaryVault(
    t,
    Object.fromEntries(Object.entries(CASES).map(([name, [file]]) => [`raw/${name}.pdf`, file])),
  );
  for (const [name, [, expected, note = /^$/]] of Object.entries(CASES)) {
    await t.test(name, async () => {
      const { passages, notes } = (await vault.run(["passages", `raw/${name}.pdf`, "--json"])).json;
      assert.deepEqual(
        passages.slice(0, expected.length).map(({ text }) => text),
        expected,
      );
      assert.match(notes.join(), note);
    });
  }
});

test("a doubtful page counts in the estimate, and is drawn for the model in its colours", async (t) => {
  const server = await startModelServer(seeing);
  t.after(() => server.close());
  const chart = `q 1 0 0 rg 100 600 200 100 re f Q\n${text("Figure 1: Tolls by year", 70, 570)}${PROSE}`;
  const plain = text("The gate is shut in the winter months.", 70, 500);
  const vault = temporaryVault(t, { "raw/Tolls.pdf": pdfOf([plain, chart, ""]), "raw/Gate.pdf": pdfOf([plain]) });
  const compile = async (...args: string[]) =>
    (await vault.run(["compile", ...args, "--model", "ollama:scripted", "--base-url", server.url("ollama"), "--json"]))
      .json;
  const estimate = async (path: string) => (await compile(path, "--estimate")).usage.input_tokens;
  assert.ok((await estimate("raw/Tolls.pdf")) > (await estimate("raw/Gate.pdf")) + 3000);

  await compile("raw/Tolls.pdf");
  const sent = server.calls.flatMap(({ body }) => body.messages.at(-1).images ?? []);
  assert.equal(sent.length, 1, "neither the plain page nor the blank one");
  const { width, height, data } = decode(Buffer.from(sent[0], "base64"));
  const colourAt = (x: number, y: number) =>
    [0, 1, 2].map((channel) => Math.round(data[4 * (y * width + x) + channel] / 255));
  assert.deepEqual([width, height, colourAt(500, 375), colourAt(900, 375)], [1500, 2000, [1, 0, 0], [1, 1, 1]]);
  assert.match(vault.read("wiki/entities/Tana Bridge.md"), /Tolls\.pdf#page=2\|Tolls, p\. 2, transcription/);
  assert.deepEqual((await vault.run(["passages", "raw/Tolls.pdf", "--json"])).json.notes, []);
});
