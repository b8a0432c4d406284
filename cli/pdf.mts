// PDF.js under Node. The build packs it, with its character maps, into one archive that is opened on first use, so that
// other commands do not spend time parsing it.
import { unzipSync } from "fflate";
import type * as PdfJs from "pdfjs-dist";
import { PAGE_PIXELS, withDocument, type PdfEngine } from "../plugin/sources/pdf";
import { drawScan } from "./scan.mts";

let loaded: Promise<PdfEngine> | undefined;

export function engine(): Promise<PdfEngine> {
  return (loaded ??= load());
}

async function load(): Promise<PdfEngine> {
  const archive = Buffer.from((await import("catena:pdfjs")).default, "base64");
  const unpack = (name: string): Uint8Array => {
    const file = unzipSync(archive, { filter: (entry) => entry.name === name })[name];
    if (!file) throw new Error(`PDF.js has no ${name}`);
    return file;
  };
  const run = (name: string): Promise<unknown> =>
    import(`data:text/javascript;base64,${Buffer.from(unpack(name)).toString("base64")}`);

  // As it loads, it warns on stdout that Node has no canvas, which text does not need.
  const { log } = console;
  console.log = () => undefined;
  let library: typeof PdfJs;
  try {
    // With the worker's code loaded, PDF.js runs it in this thread.
    await run("pdf.worker.min.mjs");
    library = (await run("pdf.min.mjs")) as typeof PdfJs;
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

export async function pdfPictures(bytes: Uint8Array, numbers: number[]): Promise<(Uint8Array | null)[]> {
  const loaded = await engine();
  return withDocument(loaded, bytes, async (document) => {
    const pictures: (Uint8Array | null)[] = [];
    for (const number of numbers) {
      pictures.push(await drawScan(loaded.library as typeof PdfJs, await document.getPage(number), PAGE_PIXELS));
    }
    return pictures;
  });
}
