// What the core needs for sources other than notes, under Node. Each part is loaded when it is first used.
import * as fs from "node:fs";
import { resolve } from "node:path";
import type { Host } from "../pkg/catena";
import { pdfText, type PdfEngine } from "../plugin/sources/pdf";
import { nodeWeb, tooLarge, type NodeModules, type Web } from "../plugin/sources/web";
import { attempt, ifPresent } from "./disk.mts";
import { hasProxy, proxiedFetch } from "./proxied-web.mts";

type SourceServices = Web & Pick<Host, "pdfText" | "pdfPictures" | "browse" | "load">;

export function sourceServices(vault: string, signal?: AbortSignal): SourceServices {
  const engine = async (): Promise<PdfEngine> => (await import("./pdf.mts")).engine();
  const modules = async (): Promise<NodeModules> => ({
    dns: await import("node:dns"),
    http: await import("node:http"),
    https: await import("node:https"),
    zlib: await import("node:zlib"),
  });
  const look = <T,>(path: string, use: (file: string, stat: fs.Stats) => T): Promise<T | null> =>
    new Promise((done) => {
      const file = resolve(vault, path);
      done(attempt(`read ${path}`, () => ifPresent(() => use(file, fs.statSync(file)))) ?? null);
    });
  return {
    ...nodeWeb(modules, signal),
    ...(hasProxy() && { fetch: proxiedFetch(signal) }),
    pdfText: async (bytes, maxPages) => pdfText(await engine(), bytes, maxPages),
    pdfPictures: async (bytes, pages) => (await import("./pdf.mts")).pdfPictures(bytes, pages),
    browse: (folder) =>
      look(folder, (file, stat) => {
        if (!stat.isDirectory()) return null;
        const entries = fs.readdirSync(file, { withFileTypes: true });
        const real = entries.filter((entry) => entry.isFile() || entry.isDirectory());
        return real.map((entry) => ({ name: entry.name, is_folder: entry.isDirectory() }));
      }),
    load: (path, maxBytes) =>
      look(path, (file, stat) => {
        if (stat.isFile() && stat.size > maxBytes) throw tooLarge(maxBytes);
        return stat.isFile() ? fs.readFileSync(file) : null;
      }),
  };
}
