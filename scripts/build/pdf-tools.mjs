// The plugin uses Obsidian's own PDF.js and a canvas, so only the command line carries tools for PDFs.
import { readdirSync, readFileSync } from "node:fs";
import { zipSync } from "fflate";
import { at } from "../project.mjs";
import { bundlePdfDrawing } from "./bundles.mjs";

export const PDF_JS = "node_modules/pdfjs-dist";

/**
 * PDF.js with its character maps, and PDFium, as a zip archive in a comment that cli/pdf.mts reads.
 * @type {(level: 1 | 9) => Promise<string>}
 */
export async function packPdfTools(level) {
  const maps = readdirSync(at(PDF_JS, "cmaps")).map((name) => ["cmaps", name]);
  const reader = [["legacy/build", "pdf.min.mjs"], ["legacy/build", "pdf.worker.min.mjs"], ...maps.sort()];
  const files = {
    ...Object.fromEntries(reader.map(([inner, name]) => [name, readFileSync(at(PDF_JS, inner, name))])),
    "drawing.mjs": Buffer.from((await bundlePdfDrawing()).code),
    "pdfium.wasm": readFileSync(at("node_modules/@hyzyla/pdfium/dist/pdfium.wasm")),
  };
  // A zip holds local time, so this is the same in every time zone.
  const archive = zipSync(files, { level, mtime: new Date(2000, 0, 1) });
  return `\n//pdf-tools:${Buffer.from(archive).toString("base64")}\n`;
}
