// Builds dist/: the plugin's three files and the command line. Two builds of one commit give the same bytes.
// The core is compiled unless pkg/ holds a release build of these very sources, as it does in a release tag.
//   --dev        an unoptimised wasm and readable JavaScript, in seconds
//   --no-cargo   takes the wasm that was last compiled into pkg/
import { chmodSync, copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { Zstd } from "@hpcc-js/wasm-zstd";
import { bundleCommandLine, bundlePlugin, bundleSite } from "./build/bundles.mjs";
import { prepareCore } from "./build/core.mjs";
import { packPdfJs } from "./build/pdfjs.mjs";
import { noticesComment } from "./notices/document.mjs";
import { at, fail, switches } from "./project.mjs";

/** Obsidian Sync's Standard plan skips files over 5 MB. */
const MAX_MAIN_BYTES = 4_500_000;

const { dev, "no-cargo": noCargo } = switches("dev", "no-cargo");
const minify = !dev;
const zstd = await Zstd.load();

const wasm = prepareCore({ dev, cargo: !noCargo });
const packedSite = pack(Buffer.from((await bundleSite()).code + noticesComment("site")));
mkdirSync(at("dist"), { recursive: true });
await Promise.all([buildPlugin(), buildCommandLine()]);

async function buildPlugin() {
  const { code } = await bundlePlugin({ packedWasm: pack(wasm), packedSite, minify });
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

async function buildCommandLine() {
  const { code } = await bundleCommandLine({ wasm, packedSite, pdfJs: packPdfJs(dev ? 1 : 9), minify });
  writeFileSync(at("dist", "catena.mjs"), `#!/usr/bin/env node\n${code}${noticesComment("cli")}`);
  chmodSync(at("dist", "catena.mjs"), 0o755);
}

/**
 * A fifth smaller than deflate, whose window is too short for the wasm's repeats. The compressor is itself wasm, so its
 * output is the same on every processor.
 * @param {Uint8Array} bytes
 */
function pack(bytes) {
  return zstd.compress(bytes, dev ? 1 : 19);
}

/** @param {number} bytes */
function megabytes(bytes) {
  return `${(bytes / 1e6).toFixed(2)} MB`;
}
