// What the core needs for sources other than notes, under Node. Each part is loaded when it is first used.
import * as fs from "node:fs";
import { resolve } from "node:path";
import type { Host, ServiceKey } from "../pkg/catena";
import { nodeGit, type Git } from "../plugin/sources/git";
import { pdfText, type PdfEngine } from "../plugin/sources/pdf";
import { nodeWeb, tooLarge, type Access, type NodeModules, type Web } from "../plugin/sources/web";
import { attempt, ifPresent } from "./disk.mts";
import { mailServices, type Mail } from "./mail.mts";
import { hasProxy, proxiedFetch } from "./proxied-web.mts";
import { nodeSystem } from "./system.mts";

type SourceServices = Web & Git & Mail & Pick<Host, "pdfText" | "pdfPictures" | "browse" | "load">;

const KEYS: Record<ServiceKey, [label: string, variable: string]> = {
  notion: ["Notion needs an integration's token", "NOTION_TOKEN"],
  tavily: ["Tavily needs an API key", "TAVILY_API_KEY"],
};

function keyOf(service: ServiceKey): ReturnType<Access["key"]> {
  const [need, variable] = KEYS[service];
  return { key: process.env[variable], missing: `${need}. Put it in ${variable}.` };
}

export function sourceServices(vault: string, signal?: AbortSignal): SourceServices {
  const engine = async (): Promise<PdfEngine> => (await import("./pdf.mts")).engine();
  const modules = async (): Promise<NodeModules> => ({
    dns: await import("node:dns"),
    http: await import("node:http"),
    https: await import("node:https"),
    zlib: await import("node:zlib"),
  });
  const access = { signal, key: keyOf };
  const look = <T,>(path: string, use: (file: string, stat: fs.Stats) => T): Promise<T | null> =>
    new Promise((done) => {
      const file = resolve(vault, path);
      done(attempt(`read ${path}`, () => ifPresent(() => use(file, fs.statSync(file)))) ?? null);
    });
  return {
    ...nodeWeb(modules, access),
    ...(hasProxy() && { fetch: proxiedFetch(access) }),
    ...nodeGit(nodeSystem, signal),
    ...mailServices(signal),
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
