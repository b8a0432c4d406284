import * as fs from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { ExportFormat, ExportRequest } from "../../pkg/catena";
import { CatenaError } from "../../plugin/core/errors";
import { siteScript } from "../../plugin/core/site-script";
import type { Command, Context } from "../command.mts";
import { pathWithin, quietly } from "../disk.mts";
import { writeExportFile, writeExportFolder } from "../export-files.mts";
import { count } from "../format.mts";

const FORMATS: ExportFormat[] = ["okf", "site", "pack", "training", "graphml", "github_wiki"];
const FOLDERS: ExportFormat[] = ["okf", "training", "github_wiki"];
/** The options that only some formats take. */
const TAKEN_BY: Record<string, ExportFormat[]> = { topic: ["pack"], tokens: ["pack"], "held-out": ["training"] };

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
export async function exportTo(
  { call, vault, flags, dryRun }: Context,
  typed: string,
  request: ExportRequest,
): Promise<{ json: object; lines: string[] }> {
  const isFolder = FOLDERS.includes(request.format);
  let path = real(resolve(vault.root, typed));
  const getsName = !isFolder && (/[\\/]$/.test(typed) || quietly(() => fs.statSync(path).isDirectory()));
  const into = pathWithin(vault.root, getsName ? join(path, "export") : path);
  if (isFolder && pathWithin(path, vault.root) !== undefined) {
    throw new CatenaError("usage", `${path} holds the vault. Give the export a folder of its own.`);
  }
  const { files, copies, pages, notes } = await call("export", { ...request, into });

  const contents = new Map<string, Uint8Array>(files.map((file) => [file.path, Buffer.from(file.text)]));
  for (const copy of copies) {
    const bytes = vault.read(copy.from);
    if (bytes) contents.set(copy.path, bytes);
    else notes.push(`${copy.from} cannot be read, and was left out.`);
  }
  const options = { force: flags.has("force"), dryRun };
  if (getsName) path = join(path, files[0]?.path ?? "");
  const { overwritten, removed } = isFolder
    ? writeExportFolder(path, contents, options)
    : writeExportFile(path, files[0]?.text ?? "", options);
  const [exported, overwrote, deleted] = dryRun
    ? ["Would export", "Would overwrite", "Would remove"]
    : ["Exported", "Overwrote", "Removed"];
  return {
    json: {
      path,
      pages,
      files: isFolder ? [...contents.keys()].sort() : [basename(path)],
      overwritten,
      removed,
      notes,
    },
    lines: [
      `${exported} ${count(pages, "page")} to ${path}${isFolder ? ` (${count(contents.size, "file")})` : ""}.`,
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
