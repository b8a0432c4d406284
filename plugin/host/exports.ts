// Saves an export as one new file in the folder `exports`. A folder of files is zipped, so that its copies of the pages
// capture no links and turn up in no search.
import type { Export, ExportRequest } from "../../pkg/catena";
import type { Catena } from "../catena";
import { t } from "../strings";
import { assertInside, readIfPresent, toBuffer, writing } from "./bytes";

const FOLDER = "exports";

/** By path, the pieces of each file. A browser can keep a blob on disk. */
type Pieces = Map<string, Blob[]>;

/** Takes the first name that is free, so that nothing is ever overwritten. */
export async function saveExport(catena: Catena, request: ExportRequest): Promise<Export & { path: string }> {
  const { vault } = catena.app;
  const pieces: Pieces = new Map();
  const onExported = (path: string, bytes: Uint8Array): void =>
    void pieces.set(path, [...(pieces.get(path) ?? []), new Blob([toBuffer(bytes)])]);
  const result = await catena.core.call("export", request, { onExported, once: true });

  const { format } = request;
  const [file = ""] = result.files;
  const archive = format === "okf" || format === "training" ? t.exports.archives[format] : "Wiki";
  const name = result.is_folder ? `${archive}.zip` : file;
  const content = result.is_folder ? await zipped(catena, result, pieces) : new Blob(pieces.get(file));
  const numbered = (number: number): string =>
    `${FOLDER}/${name.replace(/(?=\.\w+$)/, number > 1 ? ` ${number}` : "")}`;
  let number = 1;
  while (await vault.adapter.exists(numbered(number))) number++;
  const path = numbered(number);
  assertInside(path);
  await writing(path, async () => {
    if (!(await vault.adapter.exists(FOLDER))) await vault.createFolder(FOLDER);
    await vault.createBinary(path, await content.arrayBuffer());
  });
  return { ...result, path };
}

async function zipped({ app }: Catena, { copies }: Export, pieces: Pieces): Promise<Blob> {
  const { Zip, ZipDeflate } = await import("../core/zip");
  const chunks: BlobPart[] = [];
  const zip = new Zip((_, chunk) => void chunks.push(toBuffer(chunk)));
  const add = (path: string, bytes: Uint8Array | null): void => {
    if (!bytes) return;
    const entry = new ZipDeflate(path);
    zip.add(entry);
    entry.push(bytes, true);
  };
  // Reading each file lets the window draw, through thousands of pages.
  for (const [path, blobs] of pieces) add(path, new Uint8Array(await new Blob(blobs).arrayBuffer()));
  // Where the vault itself is a bundle, earlier exports lie inside it.
  const assets = copies.filter(({ from }) => !from.startsWith(`${FOLDER}/`));
  for (const { path, from } of assets) add(path, await readIfPresent(app.vault.adapter, from));
  zip.end();
  return new Blob(chunks);
}
