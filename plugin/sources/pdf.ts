// Asks a PDF.js, Obsidian's or the command line's, for runs of text and where they stand. The core decides the rest.
import type * as PdfJs from "pdfjs-dist";
import type { PdfPage, PdfText } from "../../pkg/catena";
import { CatenaError } from "../core/errors";
import { readPage, wellFormed, type PdfLibrary } from "./pdf-page";

export interface PdfEngine {
  library: PdfLibrary;
  /** How this build finds its character maps and fonts. */
  options: object;
}

/** The longer side of a page that is drawn: enough for small print, and what providers scale a larger picture down to. */
export const PAGE_PIXELS = 2000;

export function pdfText({ library, options }: PdfEngine, bytes: Uint8Array, maxPages: number): Promise<PdfText> {
  // Nothing is drawn, so no picture need be decoded and no font installed.
  const engine = { library, options: { ...options, maxImageSize: 0, disableFontFace: true } };
  return withDocument(engine, bytes, async (document) => {
    const { Title, Author } = (await document.getMetadata()).info as Record<string, unknown>;
    const text = (value: unknown): string | null => (typeof value === "string" ? wellFormed(value) : null);
    const pages: PdfPage[] = [];
    const fonts = new Map<string, number>();
    for (let number = 1; number <= document.numPages && document.numPages <= maxPages; number++) {
      pages.push(await readPage(library, await document.getPage(number), fonts));
    }
    return { title: text(Title), author: text(Author), page_count: document.numPages, pages };
  });
}

export async function withDocument<T>(
  { library, options }: PdfEngine,
  data: Uint8Array,
  use: (document: PdfJs.PDFDocumentProxy) => Promise<T>,
): Promise<T> {
  const task = library.getDocument({ ...options, data, isEvalSupported: false, verbosity: 0 });
  try {
    return await use(await task.promise);
  } catch (thrown) {
    throw damagedPdf(thrown as Error);
  } finally {
    await task.destroy();
  }
}

/** Why a file could not be opened, in words that follow its name. */
export function damagedPdf({ name, message }: Error): CatenaError {
  return new CatenaError(
    "unreadable",
    name === "PasswordException"
      ? "is encrypted. Save a copy without the password, and compile that."
      : `is damaged (${message.replace(/\.$/, "")}). Download or export it again.`,
  );
}
