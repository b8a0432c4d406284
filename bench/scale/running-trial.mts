// One core on a copy in memory of the vault named first. It prints the median milliseconds of each operation.
import { readFileSync, statSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { median, milliseconds, openCore, type Files } from "../suite.mts";
import { STATE, filesUnder } from "./vaults.mts";

/** Until then the wasm is still being optimised. */
const WARM_ROUNDS = 5;
const [root = "", notes = "[]"] = process.argv.slice(2);
const nameIn = (folder: string, file: string): string => relative(folder, file).replaceAll(sep, "/").normalize();
const files: Files = new Map();
for (const file of ["raw", "wiki"].flatMap((folder) => filesUnder(join(root, folder)))) {
  files.set(nameIn(root, file), { bytes: readFileSync(file), modified: Math.round(statSync(file).mtimeMs) });
}
const state = new Map<string, Uint8Array>();
for (const file of filesUnder(join(root, STATE))) state.set(nameIn(join(root, STATE), file), readFileSync(file));

let clock = 1;
const put = (path: string, bytes?: Uint8Array): boolean =>
  bytes ? Boolean(files.set(path, { bytes, modified: ++clock })) : files.delete(path);
const { call } = await openCore(files, state, { write: (path, _expected, bytes) => Promise.resolve(put(path, bytes)) });
await call("configure", { model: { provider: "builtin" } });
await call("index_notes", { watch: true, keep_cache: true });

const page = [...files.keys()].find((path) => path.startsWith("wiki/concepts/")) ?? "";
const taken: Record<string, number[]> = {};
const time = async (name: string, work: () => unknown): Promise<number> =>
  (taken[name] ??= []).push(await milliseconds(work));
for (const [name, note] of JSON.parse(notes) as [string, string][]) {
  put(`raw/${name}`, Buffer.from(note));
  await time("Compiling a source", () => call("compile", { paths: [`raw/${name}`] }));
  await time("A question", () => call("ask", { question: "How does obesity affect insulin resistance?" }));
  const home = (): Promise<unknown> =>
    Promise.all([call("status", {}), call("spend", {}), call("lint", { remembered: true, counts_only: true })]);
  await home();
  const text = Buffer.from(files.get(page)?.bytes ?? []).toString();
  put(page, Buffer.from(text.replace("\n---\n", `\n---\nRemark ${clock}.\n\n`)));
  await time("The home view after an edit", home);
}
const medians = Object.entries(taken).map(([name, all]) => [name, median(all.slice(WARM_ROUNDS))]);
console.log(JSON.stringify(Object.fromEntries(medians)));
