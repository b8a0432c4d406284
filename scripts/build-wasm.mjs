// Compiles the Rust core into pkg/: the wasm, its JavaScript bindings and the TypeScript types.
// With --dev the wasm is unoptimised, and rebuilds in seconds.
// There is no wasm-opt step: it takes minutes, and what it saves is gone once the wasm is compressed.
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { unlessDone } from "./build/stamp.mjs";
import { at, isEntry, output, root, run, sha256, switches, WASM_TARGET } from "./project.mjs";

/**
 * @typedef {object} Crate
 * @property {string} name
 * @property {string} version
 * @property {string} manifest_path
 * @property {string | null} source Null for the workspace's own.
 * @property {string | null} license
 * @property {string | null} repository
 */

/** @type {(folder: string, options?: { dev?: boolean }) => void} */
export function compileWasm(folder, { dev = false } = {}) {
  const profile = dev ? "quick" : "release";
  const env = dev ? process.env : { ...process.env, CARGO_ENCODED_RUSTFLAGS: releaseFlags().join("\x1f") };
  run("cargo", ["build", "--locked", "--package", "catena", "--target", WASM_TARGET, "--profile", profile], { env });

  const built = resolve(root, process.env.CARGO_TARGET_DIR ?? "target", WASM_TARGET, profile, "catena.wasm");
  // The bindings count too, since checking out a release tag replaces them and leaving it deletes them.
  const files = [built, at("scripts/bindgen/src/main.rs"), join(folder, "catena.js"), join(folder, "catena.d.ts")];
  mkdirSync(folder, { recursive: true });
  unlessDone(
    join(folder, "stamp"),
    () => sha256(...files.filter(existsSync).map((file) => readFileSync(file))),
    () => run("cargo", ["run", "--locked", "--quiet", "--package", "bindgen", "--", built, folder]),
  );
}

/** @returns {Crate[]} */
export function downloadedCrates() {
  const metadata = output("cargo", ["metadata", "--locked", "--format-version", "1", "--filter-platform", WASM_TARGET]);
  return JSON.parse(metadata).packages.filter((/** @type {Crate} */ crate) => crate.source);
}

/**
 * SIMD scans embeddings; iOS runs it from 16.4. Panic messages name source files, which unless remapped would carry
 * the paths of the machine that built them.
 */
function releaseFlags() {
  const commit = /commit-hash: (\w+)/.exec(output("rustc", ["-vV"]))?.[1];
  const library = join(output("rustc", ["--print", "sysroot"]), "lib", "rustlib", "src", "rust");
  const registries = new Set(downloadedCrates().map((crate) => dirname(dirname(crate.manifest_path))));
  return [
    "-Ctarget-feature=+simd128",
    ...[...registries].map((folder) => `--remap-path-prefix=${folder}=crates`),
    `--remap-path-prefix=${library}=/rustc/${commit}`,
  ];
}

if (isEntry(import.meta.url)) compileWasm(at("pkg"), switches("dev"));
