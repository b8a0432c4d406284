// Builds the Rust core into pkg/: the wasm, its JavaScript bindings and the TypeScript types.
// With --dev the wasm is unoptimised, and rebuilds in seconds.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const TARGET = "wasm32-unknown-unknown";
const dev = process.argv.includes("--dev");
const profile = dev ? "quick" : "release";
const run = (command, ...args) => execFileSync(command, args, { cwd: root, stdio: ["ignore", 2, 2] });

// Panic messages name source files. Without this, a release would carry the paths of the machine that built it.
if (!dev) {
  const rustc = (...args) => execFileSync("rustc", args, { cwd: root, encoding: "utf8" }).trim();
  const commit = /commit-hash: (\w+)/.exec(rustc("-vV"))?.[1];
  process.env.CARGO_ENCODED_RUSTFLAGS = [
    "-Ctarget-feature=+simd128",
    ...registries().map((folder) => `--remap-path-prefix=${folder}=crates`),
    `--remap-path-prefix=${join(rustc("--print", "sysroot"), "lib", "rustlib", "src", "rust")}=/rustc/${commit}`,
  ].join("\x1f");
}

run("cargo", "build", "--locked", "--lib", "--target", TARGET, "--profile", profile);
// The bindings' generator is a native program.
delete process.env.CARGO_ENCODED_RUSTFLAGS;

const built = join(process.env.CARGO_TARGET_DIR ?? join(root, "target"), TARGET, profile, "catena.wasm");
const stampFile = join(root, "pkg", "stamp");
const stamp = createHash("sha256")
  .update(readFileSync(built))
  .update(readFileSync(fileURLToPath(import.meta.url)))
  .digest("hex");

if (!existsSync(stampFile) || readFileSync(stampFile, "utf8") !== stamp) {
  run("cargo", "run", "--locked", "--quiet", "--package", "bindgen", "--", built, "pkg");
  writeFileSync(stampFile, stamp);
}

/** The folders that hold downloaded crates. Their names differ with the mirror in use. */
function registries() {
  const args = ["metadata", "--locked", "--format-version", "1", "--filter-platform", TARGET];
  const { packages } = JSON.parse(execFileSync("cargo", args, { cwd: root, encoding: "utf8", maxBuffer: Infinity }));
  const downloaded = packages.filter((crate) => crate.source);
  return [...new Set(downloaded.map((crate) => dirname(dirname(crate.manifest_path))))];
}
