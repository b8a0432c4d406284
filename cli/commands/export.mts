import * as fs from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { ExportFormat, ExportRequest } from "../../pkg/catena";
import { CatenaError } from "../../plugin/core/errors";
import { siteScript } from "../../plugin/core/site-script";
import type { Command, Context } from "../command.mts";
import { pathWithin, quietly } from "../disk.mts";
import { writeExportFile, writeExportFolder } from "../export-files.mts";
import { Spool } from "../export-spool.mts";
import { count } from "../format.mts";

const FORMATS: ExportFormat[] = ["okf", "site", "pack", "training", "graphml", "github_wiki"];
const FOLDERS: ExportFormat[] = ["okf", "training", "github_wiki"];
/** The options that only some formats take. */
const TAKEN_BY: Record<string, ExportFormat[]> = { topic: ["pack"], tokens: ["pack"], "held-out": ["training"] };

interface Exported {
  json: object;
  lines: string[];
}

export const exportWiki: Command = {
  summary: "Export the wiki as okf, site, pack, training, graphml or github-wiki",
  operands: "FORMAT PATH",
  options: {
    folder: { value: "DIR", help: "Export this folder (default: the wiki, or every note where there is none)" },
    "with-sources": { help: "Take the cited sources along; for a pack, their quotes" },
    topic: { value: "WORDS", help: "What a pack is about" },
    tokens: { value: "N", help: "A pack's budget (default: 8000)" },
    "held-out": { value: "PERCENT", help: "The share of pages that training holds out (default: 10)" },
    force: { help: "Overwrite files that no export wrote, or that changed since" },
    "dry-run": { help: "Show what would be written, and write nothing" },
  },
  async run(context) {
    const { operands, flags, pathOf } = context;
    const format = FORMATS.find((known) => nameOf(known) === operands[0]?.toLowerCase().replace(/^html$/, "site"));
    if (!format)
      throw new CatenaError("usage", `There is no format "${operands[0]}". Choose ${FORMATS.map(nameOf).join(", ")}.`);
    const stray = Object.keys(TAKEN_BY).find((name) => flags.has(name) && !TAKEN_BY[name]?.includes(format));
    if (stray) throw new CatenaError("usage", `export ${nameOf(format)} does not take --${stray}. Leave it out.`);
    if (format === "pack" && !flags.has("topic")) throw new CatenaError("usage", "A pack needs --topic WORDS.");
    const folder = flags.text("folder");
    const { json, lines } = await exportTo(context, operands[1] ?? "", {
      format,
      folder: folder && pathOf(folder),
      sources: flags.has("with-sources"),
      topic: flags.text("topic"),
      tokens: flags.count("tokens"),
      held_out: flags.count("held-out"),
      script: format === "site" ? siteScript() : undefined,
    });
    return { json: [json], lines };
  },
};

/** A format's name on the command line. */
function nameOf(format: ExportFormat): string {
  return format.replace("_", "-");
}

/** `typed` is relative to the vault, and may lead out of it. */
export async function exportTo(context: Context, typed: string, request: ExportRequest): Promise<Exported> {
  const spool = new Spool();
  try {
    return await exportThrough(spool, context, typed, request);
  } finally {
    spool.close();
  }
}

async function exportThrough(
  spool: Spool,
  { call, vault, flags, dryRun }: Context,
  typed: string,
  request: ExportRequest,
): Promise<Exported> {
  let path = real(resolve(vault.root, typed));
  const found = quietly(() => fs.statSync(path));
  const [needsFolder, holdsVault] = [FOLDERS.includes(request.format), pathWithin(path, vault.root) !== undefined];
  const getsName = !needsFolder && (/[\\/]$/.test(typed) || found?.isDirectory());
  const into = pathWithin(vault.root, getsName ? join(path, "export") : path);
  if (needsFolder && holdsVault) {
    throw new CatenaError("usage", `${path} holds the vault. Give the export a folder of its own.`);
  }
  const one_file = holdsVault || (!getsName && (/\.html?$/i.test(path) || found !== undefined));
  const exportPiece = (file: string, bytes: Uint8Array): void => spool.add(file, bytes);
  const result = await call("export", { ...request, into, one_file }, { exportPiece });
  const { files, copies, pages, notes, is_folder: isFolder } = result;

  for (const copy of copies) {
    const bytes = vault.read(copy.from);
    if (bytes) spool.add(copy.path, bytes);
    else notes.push(`${copy.from} cannot be read, and was left out.`);
  }
  if (isFolder && !needsFolder) notes.push("Open index.html in it.");
  else if (getsName) path = join(path, files[0] ?? "");
  const options = { force: flags.has("force"), dryRun };
  const { overwritten, removed } = (isFolder ? writeExportFolder : writeExportFile)(path, spool, options);
  const [exported, overwrote, deleted] = dryRun
    ? ["Would export", "Would overwrite", "Would remove"]
    : ["Exported", "Overwrote", "Removed"];
  return {
    json: {
      path,
      pages,
      files: isFolder ? spool.paths().sort() : [basename(path)],
      overwritten,
      removed,
      notes,
    },
    lines: [
      `${exported} ${count(pages, "page")} to ${path}${isFolder ? ` (${count(spool.paths().length, "file")})` : ""}.`,
      ...overwritten.map((file) => `${overwrote} ${file}.`),
      ...removed.map((file) => `${deleted} ${file}, which the last export wrote.`),
      ...notes,
    ],
  };
}

/** The path with its symbolic links followed, as far as it exists. */
function real(path: string): string {
  return (
    quietly(() => fs.realpathSync(path)) ?? (dirname(path) === path ? path : join(real(dirname(path)), basename(path)))
  );
}
