// Builds dist/: the plugin's three files and the command line. Two builds of one commit give the same bytes.
//   --dev        an unoptimised wasm and readable JavaScript, in seconds
//   --no-cargo   takes the wasm that is already in pkg/
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { deflateSync, zipSync } from "fflate";

/** Obsidian Sync's Standard plan skips files over 5 MB. */
const MAX_MAIN_BYTES = 4_500_000;
/** What rustc enables by default for wasm32, and the SIMD that scans embeddings. iOS runs them all from 16.4. */
const WASM_FEATURES = [
  "bulk-memory",
  "multivalue",
  "mutable-globals",
  "nontrapping-float-to-int",
  "reference-types",
  "sign-ext",
  "simd",
];

const root = fileURLToPath(new URL("..", import.meta.url));
const at = (...parts) => join(root, ...parts);
const dev = process.argv.includes("--dev");
const node = (...args) => execFileSync(process.execPath, args, { cwd: root, stdio: ["ignore", 2, 2] });

if (!process.argv.includes("--no-cargo")) node(at("scripts", "build-wasm.mjs"), ...(dev ? ["--dev"] : []));
const { wasm, packed } = prepareWasm();

const site = await packSite();

mkdirSync(at("dist"), { recursive: true });
await Promise.all([buildPlugin(), buildCommandLine()]);

/** Optimises and deflates the wasm, unless that was already done for these very bytes. */
function prepareWasm() {
  const [input, optimised, deflated, stampFile] = ["catena_bg.wasm", "ready.wasm", "ready.deflate", "ready.stamp"].map(
    (name) => at("pkg", name),
  );
  const flags = dev ? [] : ["-Os", "--strip-debug", "--strip-producers", ...WASM_FEATURES.map((f) => `--enable-${f}`)];
  const stamp = createHash("sha256").update(readFileSync(input)).update(flags.join()).digest("hex");
  if (!existsSync(stampFile) || readFileSync(stampFile, "utf8") !== stamp) {
    if (dev) copyFileSync(input, optimised);
    else node(at("node_modules", "binaryen", "bin", "wasm-opt"), input, "-o", optimised, ...flags);
    // Not node:zlib, whose output differs between processors.
    writeFileSync(deflated, deflateSync(readFileSync(optimised), { level: dev ? 1 : 9 }));
    writeFileSync(stampFile, stamp);
  }
  return { wasm: readFileSync(optimised), packed: readFileSync(deflated) };
}

/** The script that every exported site carries. */
async function packSite() {
  const script = await bundle("site/main.ts", {
    format: "iife",
    target: ["chrome120", "safari15", "firefox119"],
    minify: true,
  });
  return embed("packed-site", deflateSync(Buffer.from(script), { level: 9 }), "base64");
}

async function buildPlugin() {
  const browser = { platform: "browser", target: ["chrome120", "safari15"], minify: !dev };
  // Code that the worker shares with the window names its timers and `fetch` through `window`.
  const worker = await bundle("plugin/worker/main.ts", { ...browser, format: "iife", define: { window: "self" } });
  const main = await bundle("plugin/main.ts", {
    ...browser,
    format: "cjs",
    external: ["obsidian"],
    plugins: [embed("worker", worker, "text"), embed("packed-wasm", packed, "base64"), site],
  });
  const bytes = Buffer.byteLength(main);
  if (!dev && bytes > MAX_MAIN_BYTES) {
    throw new Error(`main.js would be ${megabytes(bytes)}, over its limit of ${megabytes(MAX_MAIN_BYTES)}.`);
  }
  const sheets = readdirSync(at("plugin", "styles")).filter((name) => name.endsWith(".css"));
  const styles = sheets.sort().map((name) => readFileSync(at("plugin", "styles", name), "utf8"));
  writeFileSync(at("dist", "main.js"), main);
  writeFileSync(at("dist", "styles.css"), styles.join("\n"));
  copyFileSync(at("manifest.json"), at("dist", "manifest.json"));
  console.error(`dist/main.js: ${megabytes(bytes)}, with ${megabytes(wasm.length)} of wasm deflated into it`);
}

async function buildCommandLine() {
  if (!existsSync(at("cli", "main.mts"))) return;
  const code = await bundle("cli/main.mts", {
    platform: "node",
    target: "node20",
    format: "esm",
    minify: !dev,
    // Bundled CommonJS packages call `require` for Node's own modules.
    banner: {
      js: 'import{createRequire as __require_from}from"node:module";const require=__require_from(import.meta.url);',
    },
    plugins: [embed("wasm", wasm, "binary"), site, embed("pdfjs", packPdfJs(), "base64")],
  });
  writeFileSync(at("dist", "catena.mjs"), code.startsWith("#!") ? code : `#!/usr/bin/env node\n${code}`);
  chmodSync(at("dist", "catena.mjs"), 0o755);
}

/** The plugin uses Obsidian's own PDF.js, so only the command line carries one. */
function packPdfJs() {
  const folder = at("node_modules", "pdfjs-dist");
  const maps = readdirSync(join(folder, "cmaps")).map((name) => ["cmaps", name]);
  const files = [["legacy/build", "pdf.min.mjs"], ["legacy/build", "pdf.worker.min.mjs"], ...maps.sort()];
  const entries = files.map(([inner, name]) => [name, readFileSync(join(folder, inner, name))]);
  return zipSync(Object.fromEntries(entries), { level: dev ? 1 : 9, mtime: new Date(2000, 0, 1) });
}

async function bundle(entry, options) {
  const common = { absWorkingDir: root, entryPoints: [entry], bundle: true, write: false, logLevel: "warning" };
  const plugins = [...(options.plugins ?? []), withoutZodLocales()];
  return (await build({ ...common, ...options, plugins })).outputFiles[0].text;
}

/** The AI SDK imports all of zod, whose translations would add 265 kB. Its English messages are imported apart. */
function withoutZodLocales() {
  const filter = /zod[\\/]v4[\\/]locales[\\/]index\.js$/;
  return { name: "zod-locales", setup: (esbuild) => esbuild.onLoad({ filter }, () => ({ contents: "export {};" })) };
}

/** Serves `contents` as the module `catena:<name>`, which plugin/embedded.d.ts declares. */
function embed(name, contents, loader) {
  return {
    name,
    setup(esbuild) {
      esbuild.onResolve({ filter: new RegExp(`^catena:${name}$`) }, () => ({ path: name, namespace: name }));
      esbuild.onLoad({ filter: /./, namespace: name }, () => ({ contents, loader }));
    },
  };
}

function megabytes(bytes) {
  return `${(bytes / 1e6).toFixed(2)} MB`;
}
