// Writes the files of dist/ from the core and the bundles.
import { chmodSync, copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { Zstd } from "@hpcc-js/wasm-zstd";
import { bundleCommandLine, bundlePlugin, bundleSite } from "./bundles.mjs";
import { prepareCore } from "./core.mjs";
import { packPdfTools } from "./pdf-tools.mjs";
import { noticesComment } from "../notices/document.mjs";
import { at, fail } from "../project.mjs";

/** Obsidian Sync's Standard plan skips files over 5 MB. */
const MAX_MAIN_BYTES = 4_500_000;
/** The parts of a language's file, in the order in which plugin/strings/index.ts reads them. */
const PARTS = ["interface", "rules", "messages"];

/** @typedef {{ wasm: Uint8Array, packedSite: Uint8Array, dev: boolean }} Parts */

const zstd = await Zstd.load();

/** @param {{ dev: boolean, cargo: boolean }} options */
export async function buildDist({ dev, cargo }) {
  const wasm = prepareCore({ dev, cargo });
  const packedSite = pack(Buffer.from((await bundleSite()).code + noticesComment("site")), dev);
  mkdirSync(at("dist"), { recursive: true });
  await Promise.all([buildPlugin({ wasm, packedSite, dev }), buildCommandLine({ wasm, packedSite, dev })]);
}

/** @param {Parts} parts */
async function buildPlugin({ wasm, packedSite, dev }) {
  const languages = packLanguages(dev);
  const { code } = await bundlePlugin({ wasm, packedSite, languages, pack: (bytes) => pack(bytes, dev), minify: !dev });
  const main = code + noticesComment("plugin");
  const bytes = Buffer.byteLength(main);
  if (!dev && bytes > MAX_MAIN_BYTES) {
    fail(`main.js would be ${megabytes(bytes)}, over its limit of ${megabytes(MAX_MAIN_BYTES)}.`);
  }
  const sheets = readdirSync(at("plugin", "styles")).filter((name) => /^[^.].*\.css$/.test(name));
  const styles = sheets.sort().map((name) => readFileSync(at("plugin", "styles", name), "utf8"));
  writeFileSync(at("dist", "main.js"), main);
  writeFileSync(at("dist", "styles.css"), styles.join("\n"));
  copyFileSync(at("manifest.json"), at("dist", "manifest.json"));
  console.error(`dist/main.js: ${megabytes(bytes)}, with ${megabytes(wasm.length)} of wasm compressed into it`);
}

/** @param {Parts} parts */
async function buildCommandLine({ wasm, packedSite, dev }) {
  const { code } = await bundleCommandLine({ wasm, packedSite, minify: !dev });
  const pdfTools = await packPdfTools(dev ? 1 : 9);
  writeFileSync(at("dist", "catena.mjs"), `#!/usr/bin/env node\n${code}${pdfTools}${noticesComment("cli")}`);
  chmodSync(at("dist", "catena.mjs"), 0o755);
}

/**
 * The keys are a quarter of each file, so they are packed once, and a language is its texts in their order.
 * @param {boolean} dev
 */
function packLanguages(dev) {
  const folder = at("plugin", "strings", "languages");
  const names = readdirSync(folder)
    .filter((name) => /^[a-z]+\.json$/.test(name))
    .sort();
  const files = names.map((name) => JSON.parse(readFileSync(join(folder, name), "utf8")));
  const keys = PARTS.map((part) => [...new Set(files.flatMap((file) => Object.keys(file[part])))]);
  const packed = (value) => Buffer.from(pack(Buffer.from(JSON.stringify(value)), dev)).toString("base64");
  const texts = (file) => PARTS.map((part, index) => keys[index].map((key) => file[part][key]));
  const languages = names.map((name, index) => [basename(name, ".json"), packed(texts(files[index]))]);
  return { keys: packed(keys), ...Object.fromEntries(languages) };
}

/**
 * A fifth smaller than deflate, whose window is too short for the wasm's repeats. The compressor is itself wasm, so its
 * output is the same on every processor.
 * @param {Uint8Array} bytes
 * @param {boolean} dev
 */
function pack(bytes, dev) {
  return zstd.compress(bytes, dev ? 1 : 19);
}

/** @param {number} bytes */
function megabytes(bytes) {
  return `${(bytes / 1e6).toFixed(2)} MB`;
}
