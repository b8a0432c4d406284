// The record that ties a built core to the sources it came from. A release tag carries both, so that it builds
// without Rust. Nothing here may depend on git, on a file's time, or on where the project lies.
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { at, readJson, sha256 } from "../project.mjs";

/**
 * @typedef {object} CoreRecord
 * @property {string} sources The hash of all that the core is made from.
 * @property {string} rustc The compiler's version.
 * @property {string} host The platform that it ran on.
 * @property {Record<string, string>} files Each built file's hash.
 */

export const RECORD = "release.json";
export const RELEASE_WASM = "release.wasm";
/** The types are for the directory's ESLint run, which may come before any build. */
export const CORE_FILES = [RELEASE_WASM, "catena.js", "catena.d.ts"];

const SOURCES = [
  "Cargo.toml",
  "Cargo.lock",
  "src",
  "examples/vault/raw",
  "scripts/bindgen/Cargo.toml",
  "scripts/bindgen/src",
  "scripts/build-wasm.mjs",
];

export function hashSources() {
  const paths = SOURCES.flatMap(filesUnder).sort();
  return sha256(...paths.map((path) => `\n${sha256(readFileSync(at(path)))} ${path}`));
}

/** @type {(folder: string, origin: Omit<CoreRecord, "files">) => void} */
export function writeRecord(folder, origin) {
  const files = Object.fromEntries(CORE_FILES.map((name) => [name, sha256(readFileSync(join(folder, name)))]));
  writeFileSync(join(folder, RECORD), `${JSON.stringify({ ...origin, files }, null, 2)}\n`);
}

/** @type {(folder: string) => CoreRecord | undefined} */
export function readRecord(folder) {
  try {
    const record = readJson(join(folder, RECORD));
    return record.files ? record : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Why the release build of the core in pkg/ cannot be used, or nothing if it can.
 * @returns {string | undefined}
 */
export function whyNotBuilt() {
  const record = readRecord(at("pkg"));
  if (!record) return `pkg/${RECORD} is missing or damaged`;
  if (record.sources !== hashSources()) return "the Rust sources have changed since the wasm in pkg/ was built";
  for (const name of CORE_FILES) {
    if (!existsSync(at("pkg", name))) return `pkg/${name} is missing`;
    if (sha256(readFileSync(at("pkg", name))) !== record.files[name]) return `pkg/${name} is not the recorded file`;
  }
  return undefined;
}

/**
 * Hidden files are left by editors and file managers, and are no sources.
 * @type {(path: string) => string[]}
 */
function filesUnder(path) {
  if (!statSync(at(path)).isDirectory()) return [path];
  return readdirSync(at(path)).flatMap((name) => (name.startsWith(".") ? [] : filesUnder(`${path}/${name}`)));
}
