// Draws a PDF's pages with PDFium, since PDF.js needs a canvas and Node has none. It is bundled apart from the command line.
import { PDFiumLibrary, type PDFiumPage } from "@hyzyla/pdfium";
import { encode } from "jpeg-js";

const QUALITY = 90;

/** Gives each of these pages as a JPEG file whose longer side has `pixels`, or as null if it shows nothing. */
export type Draw = (bytes: Uint8Array, numbers: number[], pixels: number) => Promise<(Uint8Array | null)[]>;

export async function start(wasm: Uint8Array): Promise<Draw> {
  const library = await PDFiumLibrary.init({ wasmBinary: wasm.slice().buffer });
  return async (bytes, numbers, pixels) => {
    const document = await library.loadDocument(bytes);
    try {
      // A form's values are drawn only on pages that are opened after this.
      document.initializeFormFields();
      const pictures: (Uint8Array | null)[] = [];
      for (const number of numbers) pictures.push(await draw(document.getPage(number - 1), pixels));
      return pictures;
    } finally {
      document.destroy();
    }
  };
}

async function draw(page: PDFiumPage, pixels: number): Promise<Uint8Array | null> {
  const { originalWidth, originalHeight } = page.getOriginalSize();
  const scale = pixels / Math.max(originalWidth, originalHeight);
  const picture = await page.render({ scale, render: "bitmap", renderFormFields: true });
  return picture.data.every((value) => value === 255) ? null : encode(picture, QUALITY).data;
}
