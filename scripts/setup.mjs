// Installs what a fresh clone lacks, given Node 20 and rustup. Imports no package, since none may be there yet.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));
const TARGET = "wasm32-unknown-unknown";

export function setUp() {
  if (parseInt(process.versions.node) < 20) fail(`This needs Node 20 or later, not ${process.version}.`);
  installRust();
  installPackages();
}

/** Runs a program in the project's folder and says whether it succeeded. */
export function succeeds(command, args, options = {}) {
  return spawnSync(command, args, { cwd: root, stdio: "inherit", ...options }).status === 0;
}

export function run(command, args, options) {
  if (!succeeds(command, args, options)) fail(`"${[command, ...args].join(" ")}" failed; see above.`);
}

function fail(message) {
  console.error(message);
  process.exit(1);
}

export function installRust() {
  // A shell that was open while rustup was installed does not have it on its path.
  process.env.PATH += delimiter + join(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "bin");
  const has = (command) => succeeds(command, ["--version"], { stdio: "ignore" });
  const rustup = (...args) =>
    has("rustup") ? run("rustup", args) : fail("This needs rustup. Install it from https://rustup.rs and try again.");

  if (!has("cargo")) rustup("default", "stable");
  const libraries = spawnSync("rustc", ["--print", "target-libdir", "--target", TARGET], { encoding: "utf8" });
  if (!existsSync(libraries.stdout?.trim() ?? "")) rustup("target", "add", TARGET);
}

export function installPackages() {
  const stampFile = join(root, "node_modules", ".catena-stamp");
  const stamp = () =>
    createHash("sha256")
      .update(readFileSync(join(root, "package-lock.json")))
      .digest("hex");
  if (existsSync(stampFile) && readFileSync(stampFile, "utf8") === stamp()) return;
  // On Windows npm is a batch file, which only a shell can start.
  run("npm", ["ci", "--include=dev", "--no-audit", "--no-fund"], { shell: process.platform === "win32" });
  writeFileSync(stampFile, stamp());
}

if (process.argv[1] === fileURLToPath(import.meta.url)) setUp();
