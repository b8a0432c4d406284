// Saves an export as one new file in the folder `exports`. A bundle is zipped, so that its copies of the pages capture
// no links and turn up in no search.
import type { Export, ExportRequest } from "../../pkg/catena";
import type { Catena } from "../catena";
import { t } from "../strings";
import { assertInside, readIfPresent, toBuffer, writing } from "./bytes";

const FOLDER = "exports";

/** Takes the first name that is free, so that nothing is ever overwritten. */
export async function saveExport(catena: Catena, format: ExportRequest["format"], result: Export): Promise<string> {
  const { vault } = catena.app;
  const archive = format === "okf" || format === "training" ? `${t.exports.archives[format]}.zip` : undefined;
  const [{ path: name, text } = { path: "", text: "" }] = result.files;
  const bytes = archive ? await zipped(catena, result) : new TextEncoder().encode(text);
  const numbered = (number: number): string =>
    `${FOLDER}/${(archive ?? name).replace(/(?=\.\w+$)/, number > 1 ? ` ${number}` : "")}`;
  let number = 1;
  while (await vault.adapter.exists(numbered(number))) number++;
  const path = numbered(number);
  assertInside(path);
  await writing(path, async () => {
    if (!(await vault.adapter.exists(FOLDER))) await vault.createFolder(FOLDER);
    await vault.createBinary(path, toBuffer(bytes));
  });
  return path;
}

async function zipped({ app }: Catena, { files, copies }: Export): Promise<Uint8Array> {
  const { Zip, ZipDeflate } = await import("../core/zip");
  const chunks: BlobPart[] = [];
  const zip = new Zip((_, chunk) => void chunks.push(toBuffer(chunk)));
  let rested = performance.now();
  const add = async (path: string, bytes: Uint8Array | null): Promise<void> => {
    if (!bytes) return;
    const entry = new ZipDeflate(path);
    zip.add(entry);
    entry.push(bytes, true);
    // The window stays responsive through thousands of pages.
    if (performance.now() - rested > 30) rested = await sleep(0).then(() => performance.now());
  };
  for (const { path, text } of files) await add(path, new TextEncoder().encode(text));
  // Where the vault itself is a bundle, earlier exports lie inside it.
  const assets = copies.filter(({ from }) => !from.startsWith(`${FOLDER}/`));
  for (const { path, from } of assets) await add(path, await readIfPresent(app.vault.adapter, from));
  zip.end();
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}
