// The programs that ship, as esbuild bundles them. Each takes what it embeds as an argument.
import { build, transform } from "esbuild";
import { root } from "../project.mjs";
import { slimZod } from "./slim-zod.mjs";

/** @typedef {{ code: string, inputs: string[] }} Bundle `inputs` are the files that have code in it. */

/**
 * The script that every exported site carries.
 * @returns {Promise<Bundle>}
 */
export function bundleSite() {
  return bundle("site/main.mts", { format: "iife", target: ["chrome120", "safari15", "firefox119"], minify: true });
}

/**
 * @param {object} parts
 * @param {Uint8Array} parts.wasm
 * @param {Uint8Array} parts.packedSite
 * @param {Record<string, string>} [parts.languages]
 * @param {(bytes: Uint8Array) => Uint8Array} [parts.pack] Compresses the wasm and the worker.
 * @param {boolean} parts.minify
 * @returns {Promise<Bundle>}
 */
export async function bundlePlugin({ wasm, packedSite, languages = {}, pack = (bytes) => bytes, minify }) {
  const packed = (/** @type {Uint8Array} */ bytes) => Buffer.from(pack(bytes)).toString("base64");
  /** @type {import("esbuild").BuildOptions} */
  const browser = { platform: "browser", target: ["chrome120", "safari15"], minify };
  // Code that the worker shares with the window names its timers and `fetch` through `window`.
  const worker = await bundle("plugin/worker/main.ts", { ...browser, format: "iife", define: { window: "self" } });
  const main = await bundle("plugin/main.ts", {
    ...browser,
    minify: false,
    format: "cjs",
    // The app lends its own CodeMirror, and an extension made with another copy would not work in its editor.
    external: ["obsidian", "@codemirror/*"],
    plugins: [
      embedOnDemand("packed-worker", packed(Buffer.from(worker.code))),
      embedOnDemand("packed-wasm", packed(wasm)),
      embed("packed-site", packedSite, "base64"),
      embed("languages", `export default () => (${JSON.stringify(languages)});`, "js"),
    ],
  });
  return {
    code: minify ? await minified(main.code, browser.target) : main.code,
    inputs: [...main.inputs, ...worker.inputs],
  };
}

/**
 * @param {{ wasm: Uint8Array, packedSite: Uint8Array, minify: boolean }} parts
 * @returns {Promise<Bundle>}
 */
export function bundleCommandLine({ wasm, packedSite, minify }) {
  return bundle("cli/main.mts", {
    platform: "node",
    target: "node20",
    format: "esm",
    minify,
    // Bundled CommonJS packages call `require` for Node's own modules.
    banner: {
      js: 'import{createRequire as __require_from}from"node:module";const require=__require_from(import.meta.url);',
    },
    plugins: [embed("wasm", wasm, "binary"), embed("packed-site", packedSite, "base64")],
  });
}

/**
 * What draws a PDF's pages for the command line. It is loaded from memory, and so has no address of its own.
 * @returns {Promise<Bundle>}
 */
export function bundlePdfDrawing() {
  const define = { "import.meta.url": "process.execPath" };
  return bundle("cli/pdf-drawing.mts", { platform: "node", target: "node20", format: "esm", minify: true, define });
}

/**
 * While bundling, esbuild would minify each module that loads on first use into an arrow function, which V8 parses in
 * full at start-up. Minified afterwards it stays a method, which V8 only skims. The method is named after the module's
 * path, which depends on how packages were installed, so the name goes.
 * @type {(code: string, target: import("esbuild").BuildOptions["target"]) => Promise<string>}
 */
async function minified(code, target) {
  const nameless = code.replace(/^(var \S+ = __(?:esm|commonJS)\(\{\n {2})".*"\(/gm, "$1load(");
  return (await transform(nameless, { format: "cjs", target, minify: true, legalComments: "none" })).code;
}

/** @type {(entry: string, options: import("esbuild").BuildOptions) => Promise<Bundle>} */
async function bundle(entry, options) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: [entry],
    bundle: true,
    logLevel: "warning",
    // The notices replace them. esbuild would also list them under paths that depend on how packages were installed.
    legalComments: "none",
    ...options,
    plugins: [...(options.plugins ?? []), slimZod],
    write: false,
    metafile: true,
  });
  const inputs = Object.entries(Object.values(metafile.outputs)[0].inputs);
  return { code: outputFiles[0].text, inputs: inputs.filter(([, use]) => use.bytesInOutput > 0).map(([path]) => path) };
}

/**
 * Serves a function that returns `text`. While the plugin loads, V8 only skims a function that is not called, and
 * skims short strings three times as fast as one long one.
 * @type {(name: string, text: string) => import("esbuild").Plugin}
 */
function embedOnDemand(name, text) {
  const pieces = JSON.stringify(text.match(/[^]{1,8000}/g) ?? []);
  return embed(name, `function pieces() { return ${pieces}; } export default () => pieces().join("");`, "js");
}

/**
 * Serves `contents` as the module `catena:<name>`, which plugin/embedded.d.ts declares.
 * @type {(name: string, contents: string | Uint8Array, loader: import("esbuild").Loader) => import("esbuild").Plugin}
 */
function embed(name, contents, loader) {
  return {
    name,
    setup(esbuild) {
      esbuild.onResolve({ filter: new RegExp(`^catena:${name}$`) }, () => ({ path: name, namespace: name }));
      esbuild.onLoad({ filter: /./, namespace: name }, () => ({ contents, loader }));
    },
  };
}
