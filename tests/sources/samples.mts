// A small file of each kind that only a library or a parser of its own reads, with the passages that it must give.
import { strToU8, zipSync } from "fflate";

const zip = (files: Record<string, string>): Uint8Array =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)])));

const relations = (...all: [kind: string, target: string][]): string => {
  const kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const one = ([kind, target]: string[]) => `<Relationship Id="${kind}" Type="${kinds}/${kind}" Target="${target}"/>`;
  return `<Relationships>${all.map(one).join("")}</Relationships>`;
};

const row = (...cells: string[]): string => `<row>${cells.join("")}</row>`;
const label = (text: string): string => `<c t="inlineStr"><is><t>${text}</t></is></c>`;
const workbook = zip({
  "_rels/.rels": relations(["officeDocument", "xl/workbook.xml"]),
  "xl/workbook.xml": '<workbook><sheets><sheet name="Roads" r:id="worksheet"/></sheets></workbook>',
  "xl/_rels/workbook.xml.rels": relations(["worksheet", "worksheets/1.xml"], ["styles", "styles.xml"]),
  "xl/styles.xml": '<styleSheet><cellXfs><xf numFmtId="0"></xf><xf numFmtId="9"></xf></cellXfs></styleSheet>',
  "xl/worksheets/1.xml": `<worksheet><sheetData>${row(label("Town"), label("Share"))}${row(label("Tana"), '<c s="1"><v>0.15</v></c>')}</sheetData></worksheet>`,
});

const sheet = zip({
  "content.xml": `<office:spreadsheet><table:table table:name="Roads"><table:table-row><table:table-cell>
    <text:p>Alta has no toll.</text:p></table:table-cell></table:table-row></table:table></office:spreadsheet>`,
});

const shape = (text: string): string => `<p:sp><p:txBody><a:p><a:r><a:t>${text}</a:t></a:r></a:p></p:txBody></p:sp>`;
const slides = zip({
  "ppt/presentation.xml": '<p:presentation><p:sldId r:id="slide"/></p:presentation>',
  "ppt/_rels/presentation.xml.rels": relations(["slide", "1.xml"]),
  "ppt/1.xml": `<p:sld><p:spTree>${shape("Tolls rose in May.")}</p:spTree></p:sld>`,
  "ppt/_rels/1.xml.rels": relations(["notesSlide", "notes.xml"]),
  "ppt/notes.xml": shape("Only for lorries."),
});

const notebook = { cells: [{ cell_type: "code", source: ["print(6 * 7)"], outputs: [{ text: ["42"] }] }] };
const chat = { name: "Weirs", chat_messages: [{ sender: "assistant", text: "The weir dates from 1820." }] };

/** By path: the file, and each passage as `place: text`. */
export const SAMPLES: Record<string, [string | Uint8Array, string[]]> = {
  "raw/Shares.xlsx": [workbook, ["Roads, row 2: Town: Tana; Share: 15%"]],
  "raw/Roads.ods": [sheet, ["Roads, row 1: Alta has no toll."]],
  "raw/Talk.pptx": [slides, ["slide 1: Tolls rose in May.", "slide 1, notes: Only for lorries."]],
  "raw/Sums.ipynb": [JSON.stringify(notebook), ["cell 1: print(6 * 7)", "cell 1, output: 42"]],
  "raw/Weirs.json": [JSON.stringify(chat), ["message 1, Claude: Claude: The weir dates from 1820."]],
  "raw/Mill.rst": ["Mill\n====\n\nHistory\n-------\n\nThe mill burned.\n", ["History: The mill burned."]],
  "raw/Lock.html": ["<h2>Depth</h2><p>The lock holds 10<sup>6</sup> litres.", ["Depth: The lock holds 10^6 litres."]],
};

export const SAMPLE_FILES = Object.fromEntries(Object.entries(SAMPLES).map(([path, [file]]) => [path, file]));
