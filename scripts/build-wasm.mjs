// Builds the Rust core into pkg/: the wasm, its JavaScript bindings and the TypeScript types.
// With --dev the wasm is unoptimised, and rebuilds in seconds.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const TARGET = "wasm32-unknown-unknown";
const dev = process.argv.includes("--dev");
const profile = dev ? "quick" : "release";
const run = (command, ...args) => execFileSync(command, args, { cwd: root, stdio: ["ignore", 2, 2] });

run("cargo", "build", "--locked", "--lib", "--target", TARGET, "--profile", profile);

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
