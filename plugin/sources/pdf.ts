// Asks a PDF.js, Obsidian's or the command line's, for runs of text and where they stand. The core decides the rest.
import type * as PdfJs from "pdfjs-dist";
import type { PdfItem, PdfPage, PdfText } from "../../pkg/catena";
import { CatenaError } from "../core/errors";

export interface PdfEngine {
  library: Pick<typeof PdfJs, "getDocument" | "Util">;
  /** How this build finds its character maps and fonts. */
  options: object;
  /** The page as a PNG or JPEG file with this many pixels on its longer side, or null if it shows nothing. */
  draw(page: PdfJs.PDFPageProxy, pixels: number): Promise<Uint8Array | null>;
}

/** Enough for small print, and what providers scale a larger picture down to. */
const PIXELS = 2000;

export function pdfText(engine: PdfEngine, bytes: Uint8Array, maxPages: number): Promise<PdfText> {
  return withDocument(engine, bytes, async (document) => {
    const { Title, Author } = (await document.getMetadata()).info as Record<string, unknown>;
    const text = (value: unknown): string | null => (typeof value === "string" ? wellFormed(value) : null);
    const pages: PdfPage[] = [];
    for (let number = 1; number <= document.numPages && document.numPages <= maxPages; number++) {
      pages.push(await readPage(engine, await document.getPage(number)));
    }
    return { title: text(Title), author: text(Author), page_count: document.numPages, pages };
  });
}

export function pdfPictures(engine: PdfEngine, bytes: Uint8Array, numbers: number[]): Promise<(Uint8Array | null)[]> {
  return withDocument(engine, bytes, async (document) => {
    const pictures: (Uint8Array | null)[] = [];
    for (const number of numbers) {
      const page = await document.getPage(number);
      pictures.push(await engine.draw(page, PIXELS));
      page.cleanup();
    }
    return pictures;
  });
}

export function viewportOf(page: PdfJs.PDFPageProxy, pixels: number): PdfJs.PageViewport {
  const { width, height } = page.getViewport({ scale: 1 });
  return page.getViewport({ scale: pixels / Math.max(width, height) });
}

async function readPage({ library }: PdfEngine, page: PdfJs.PDFPageProxy): Promise<PdfPage> {
  const { width, height, transform } = page.getViewport({ scale: 1 });
  // Versions of PDF.js normalise differently, and the core does it anyway.
  const content = await page.getTextContent({ disableNormalization: true });
  const rounded = (value: number): number => (Number.isFinite(value) ? Math.round(value * 100) / 100 : 0);
  const items: PdfItem[] = [];
  for (const item of content.items) {
    if (!("str" in item) || item.str.trim() === "") continue;
    const [a = 0, b = 0, c = 0, d = 0, x = 0, y = 0] = library.Util.transform(transform, item.transform) as number[];
    const [size, angle] = [Math.hypot(c, d), (Math.atan2(b, a) * 180) / Math.PI];
    items.push([wellFormed(item.str), rounded(x), rounded(y), rounded(item.width), rounded(size), rounded(angle)]);
  }
  page.cleanup();
  return { width: rounded(width), height: rounded(height), items };
}

/** Half a surrogate pair is no valid JSON for the core. */
function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, "\ufffd");
}

async function withDocument<T>(
  { library, options }: PdfEngine,
  data: Uint8Array,
  use: (document: PdfJs.PDFDocumentProxy) => Promise<T>,
): Promise<T> {
  const task = library.getDocument({ ...options, data, isEvalSupported: false, verbosity: 0 });
  try {
    return await use(await task.promise);
  } catch (thrown) {
    const message =
      (thrown as Error).name === "PasswordException"
        ? "is encrypted. Save a copy without the password, and compile that."
        : `is damaged (${(thrown as Error).message.replace(/\.$/, "")}). Download or export it again.`;
    throw new CatenaError("unreadable", message);
  } finally {
    await task.destroy();
  }
}
