// PDFs under Node: PDF.js finds their text, and PDFium draws their pages. The build packs both into an archive that
// stands in a comment of the program's file, so that no other command spends time on parsing them.
import { readFileSync } from "node:fs";
import { unzipSync } from "fflate";
import type * as PdfJs from "pdfjs-dist";
import { damagedPdf, PAGE_PIXELS, type PdfEngine } from "../plugin/sources/pdf";
import type * as Drawing from "./pdf-drawing.mts";

let archive: Uint8Array | undefined;
let reader: Promise<PdfEngine> | undefined;
let drawer: Promise<Drawing.Draw> | undefined;

export function engine(): Promise<PdfEngine> {
  return (reader ??= loadReader());
}

export async function pdfPictures(bytes: Uint8Array, numbers: number[]): Promise<(Uint8Array | null)[]> {
  drawer ??= run<typeof Drawing>("drawing.mjs").then(({ start }) => start(unpack("pdfium.wasm")));
  const draw = await drawer;
  return draw(bytes, numbers, PAGE_PIXELS).catch((thrown: Error) => {
    // After a fault, its memory cannot be trusted with another file.
    drawer = undefined;
    throw damagedPdf(thrown);
  });
}

async function loadReader(): Promise<PdfEngine> {
  // As it loads, it warns on stdout that Node has no canvas, which text does not need.
  const { log } = console;
  console.log = () => undefined;
  let library: typeof PdfJs;
  try {
    // With the worker's code loaded, PDF.js runs it in this thread.
    await run("pdf.worker.min.mjs");
    library = await run<typeof PdfJs>("pdf.min.mjs");
  } finally {
    console.log = log;
  }

  class CMapReaderFactory {
    fetch({ name }: { name: string }): Promise<object> {
      return new Promise((resolve) => resolve({ cMapData: unpack(`${name}.bcmap`), isCompressed: true }));
    }
  }
  return { library, options: { CMapReaderFactory } };
}

function run<Module>(name: string): Promise<Module> {
  return import(`data:text/javascript;base64,${Buffer.from(unpack(name)).toString("base64")}`) as Promise<Module>;
}

function unpack(name: string): Uint8Array {
  archive ??= readArchive();
  const file = unzipSync(archive, { filter: (entry) => entry.name === name })[name];
  if (!file) throw new Error(`The PDF tools have no ${name}`);
  return file;
}

/** The line is written by scripts/build/pdf-tools.mjs. */
function readArchive(): Uint8Array {
  const [program, mark] = [readFileSync(new URL(import.meta.url)), "\n//pdf-tools:"];
  const start = program.lastIndexOf(mark) + mark.length;
  return Buffer.from(program.toString("latin1", start, program.indexOf("\n", start)), "base64");
}
