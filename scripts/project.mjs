// What every script needs: the project's folder, running a program there, and stopping with a message.
// Imports no package, since none may be installed yet.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

/** @typedef {import("node:child_process").SpawnSyncOptions} RunOptions */

export const root = fileURLToPath(new URL("..", import.meta.url));
export const WASM_TARGET = "wasm32-unknown-unknown";
/** All that Obsidian's installer downloads. */
export const PLUGIN_FILES = ["main.js", "manifest.json", "styles.css"];

/** The public data sets that some tests and benchmarks read. They are no part of the project. */
export const PUBLIC_DATA = process.env.CATENA_DATA ?? join(root, "..", "shared", "data");

/** @param {...string} parts */
export const at = (...parts) => join(root, ...parts);

/** @param {string} file */
export const readJson = (file) => JSON.parse(readFileSync(file, "utf8"));

/** @param {...(string | Uint8Array)} parts */
export const sha256 = (...parts) => parts.reduce((hash, part) => hash.update(part), createHash("sha256")).digest("hex");

/** @param {string} command */
export const isInstalled = (command) => succeeds(command, ["--version"], { stdio: "ignore" });

/** @param {string} url A module's `import.meta.url`. */
export const isEntry = (url) => Boolean(process.argv[1]) && realpathSync(process.argv[1]) === fileURLToPath(url);

/** @type {(command: string, args: string[], options?: RunOptions) => boolean} */
export function succeeds(command, args, options = {}) {
  return spawnSync(command, args, { cwd: root, stdio: "inherit", ...options }).status === 0;
}

/**
 * Runs a program, and stops if it fails. What it prints goes to stderr, as `npm pack` reads stdout.
 * @type {(command: string, args: string[], options?: RunOptions) => void}
 */
export function run(command, args, options = {}) {
  output(command, args, { stdio: ["ignore", 2, 2], ...options });
}

/**
 * Runs a program for what it prints, and stops if it fails.
 * @type {(command: string, args: string[], options?: RunOptions) => string}
 */
export function output(command, args, options = {}) {
  const defaults = { cwd: root, maxBuffer: Infinity };
  const { status, stdout, error } = spawnSync(command, args, { ...defaults, stdio: ["ignore", "pipe", 2], ...options });
  if (error) fail(`${command} could not be started: ${error.message}`);
  if (status !== 0) fail(`"${[command, ...args].join(" ")}" failed; see above.`);
  return String(stdout ?? "").trim();
}

/**
 * The script's options, which are all switches. Stops at one that it does not have.
 * @param {...string} names
 * @returns {Record<string, boolean | undefined>}
 */
export function switches(...names) {
  try {
    return parseArgs({ options: Object.fromEntries(names.map((name) => [name, { type: "boolean" }])) }).values;
  } catch (error) {
    return fail(`${error.message}\nOptions: ${names.map((name) => `--${name}`).join(", ") || "none"}`, 2);
  }
}

/** An empty folder, which is removed when the script ends. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "catena-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** @type {(message: string, code?: number) => never} */
export function fail(message, code = 1) {
  console.error(message);
  process.exit(code);
}
