// What the core needs for sources other than notes: Obsidian's PDF.js, folders, and files that a person picked.
import { loadPdfJs, type DataAdapter } from "obsidian";
import type { PDFPageProxy } from "pdfjs-dist";
import type { FolderEntry, Host } from "../../pkg/catena";
import { PAGE_PIXELS, pdfText, withDocument, type PdfEngine } from "../sources/pdf";
import { isInCheckout } from "../sources/git";
import { tooLarge } from "../sources/web";
import { assertInside } from "./bytes";
import { lentSystem } from "./node";
import { outsideFiles } from "./outside-files";

type SourceServices = Pick<Host, "pdfText" | "pdfPictures" | "browse" | "load">;

/** Files from outside the vault, under the paths that `add` is given for them. No vault path starts with a slash. */
export const picked = new Map<string, Blob>();

export function sourceServices(adapter: DataAdapter): SourceServices {
  return {
    pdfText: async (bytes, maxPages) => pdfText(await engine(), bytes, maxPages),
    pdfPictures,

    async browse(folder) {
      const system = isInCheckout(folder) && lentSystem();
      if (system) return outsideFiles(system).browse(folder);
      if (picked.has(folder)) return null;
      assertInside(folder);
      if ((await adapter.stat(folder))?.type !== "folder") return null;
      const { files, folders } = await adapter.list(folder);
      const entries = (paths: string[], is_folder: boolean): FolderEntry[] =>
        paths.map((path) => ({ name: path.slice(path.lastIndexOf("/") + 1), is_folder }));
      return [...entries(files, false), ...entries(folders, true)];
    },

    async load(path, maxBytes) {
      const system = isInCheckout(path) && lentSystem();
      if (system) return outsideFiles(system).load(path, maxBytes);
      const file = picked.get(path);
      if (!file) assertInside(path);
      const stat = file ?? (await adapter.stat(path));
      if (!stat || stat.type === "folder") return null;
      if (stat.size > maxBytes) throw tooLarge(maxBytes);
      return new Uint8Array(await (file ? file.arrayBuffer() : adapter.readBinary(path)));
    },
  };
}

async function engine(): Promise<PdfEngine> {
  const library = (await loadPdfJs()) as PdfEngine["library"];
  // Where the app keeps them for its own viewer.
  const options = {
    cMapUrl: "/lib/pdfjs/cmaps/",
    cMapPacked: true,
    standardFontDataUrl: "/lib/pdfjs/standard_fonts/",
    wasmUrl: "/lib/pdfjs/wasm/",
  };
  return { library, options };
}

async function pdfPictures(bytes: Uint8Array, numbers: number[]): Promise<(Uint8Array | null)[]> {
  return withDocument(await engine(), bytes, async (document) => {
    const pictures: (Uint8Array | null)[] = [];
    for (const number of numbers) {
      const page = await document.getPage(number);
      pictures.push(await draw(page));
      page.cleanup();
    }
    return pictures;
  });
}

/** The page as a JPEG file, or null if it shows nothing. */
async function draw(page: PDFPageProxy): Promise<Uint8Array | null> {
  const { width, height } = page.getViewport({ scale: 1 });
  const viewport = page.getViewport({ scale: PAGE_PIXELS / Math.max(width, height) });
  const canvas = createEl("canvas", { attr: { width: Math.ceil(viewport.width), height: Math.ceil(viewport.height) } });
  const canvasContext = canvas.getContext("2d");
  if (!canvasContext) throw new Error("there is no memory to draw it");
  // A page drawn for display waits for animation frames, which a window in the background does not get.
  await page.render({ canvasContext, viewport, intent: "print" }).promise;
  if (canvasContext.getImageData(0, 0, canvas.width, canvas.height).data.every((value) => value === 255)) return null;
  const blob = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.9));
  return blob && new Uint8Array(await blob.arrayBuffer());
}
