// Installs what a fresh clone lacks, given Node 20 and rustup. Imports no package, since none may be there yet.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { at, fail, isEntry, isInstalled, run, sha256, WASM_TARGET } from "./project.mjs";

/** @param {{ rust?: boolean }} [needs] */
export function setUp({ rust = true } = {}) {
  if (parseInt(process.versions.node) < 20) fail(`This needs Node 20 or later, not ${process.version}.`);
  if (rust) installRust();
  installPackages();
}

export function installRust() {
  // A shell that was open while rustup was installed does not have it on its path.
  process.env.PATH += delimiter + join(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "bin");
  /** @param {...string} args */
  const rustup = (...args) => {
    if (!isInstalled("rustup")) fail("This needs rustup. Install it from https://rustup.rs and try again.");
    run("rustup", args);
  };

  if (!isInstalled("cargo")) rustup("default", "stable");
  const libraries = spawnSync("rustc", ["--print", "target-libdir", "--target", WASM_TARGET], { encoding: "utf8" });
  if (!existsSync(libraries.stdout?.trim() ?? "")) rustup("target", "add", WASM_TARGET);
}

export function installPackages() {
  const stampFile = at("node_modules", ".catena-stamp");
  const stamp = sha256(readFileSync(at("package-lock.json")));
  if (existsSync(stampFile) && readFileSync(stampFile, "utf8") === stamp) return;
  // On Windows npm is a batch file, which only a shell can start.
  run("npm", ["ci", "--include=dev", "--no-audit", "--no-fund"], { shell: process.platform === "win32" });
  writeFileSync(stampFile, stamp);
}

if (isEntry(import.meta.url)) setUp();
