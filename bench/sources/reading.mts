// What the two suites on faithfulness share: a file as the core reads it, and texts compared word by word.
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { pdfText, type PdfEngine } from "../../plugin/sources/pdf";
import { openCore, ROOT, type Files } from "../suite.mts";

export interface Reading {
  /** Its title, its headings and its passages. */
  title: string;
  text: string;
  /** What it says it left out, or why it was refused. */
  notes: string[];
}

export async function reader(): Promise<(path: string) => Promise<Reading>> {
  const library = await import("pdfjs-dist/legacy/build/pdf.mjs");
  const options = { cMapUrl: join(ROOT, "node_modules/pdfjs-dist/cmaps/"), cMapPacked: true };
  const engine = { library, options } as unknown as PdfEngine;
  const files: Files = new Map();
  const core = await openCore(files, undefined, { pdfText: (data, most) => pdfText(engine, data, most) });
  return async (file) => {
    const path = `raw/${basename(file)}`;
    files.clear();
    files.set(path, { bytes: readFileSync(file), modified: 1 });
    try {
      const { title, headings, passages, notes } = await core.call("passages", { path });
      const texts = passages.map(({ text }) => text);
      // A heading that is cut short is also quoted in full, and counts once.
      return { title, text: [...headings.filter((text) => !text.endsWith("…")), ...texts].join("\n"), notes };
    } catch (refusal) {
      return { title: "", text: "", notes: [(refusal as Error).message] };
    }
  };
}

/** In lower case. Each character of Chinese and Japanese is a word. Alef is left out, since Poppler misplaces it. */
export function words(text: string): string[] {
  return (
    text
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[اأإآ]/g, "")
      .match(/[\u3040-\u9fff]|(?:(?![\u3040-\u9fff])[\p{L}\p{N}])+/gu) ?? []
  );
}

/** The words of `wanted` that `found` lacks, where each that is found counts once. */
export function lacking(wanted: string[], found: string[]): string[] {
  const counts = new Map<string, number>();
  for (const word of found) counts.set(word, (counts.get(word) ?? 0) + 1);
  return wanted.filter((word) => counts.set(word, (counts.get(word) ?? 0) - 1).get(word)! < 0);
}

export const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
