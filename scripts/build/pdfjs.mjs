// The plugin uses Obsidian's own PDF.js, so only the command line carries one.
import { readdirSync, readFileSync } from "node:fs";
import { zipSync } from "fflate";
import { at } from "../project.mjs";

export const PDF_JS = "node_modules/pdfjs-dist";

/**
 * PDF.js and its character maps, as a zip archive.
 * @type {(level: 1 | 9) => Uint8Array}
 */
export function packPdfJs(level) {
  const maps = readdirSync(at(PDF_JS, "cmaps")).map((name) => ["cmaps", name]);
  const files = [["legacy/build", "pdf.min.mjs"], ["legacy/build", "pdf.worker.min.mjs"], ...maps.sort()];
  const entries = files.map(([inner, name]) => [name, readFileSync(at(PDF_JS, inner, name))]);
  // A zip holds local time, so this is the same in every time zone.
  return zipSync(Object.fromEntries(entries), { level, mtime: new Date(2000, 0, 1) });
}
