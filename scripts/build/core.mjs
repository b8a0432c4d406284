// Decides where a build's wasm comes from: the recorded one in pkg/, or the Rust sources.
import { copyFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { compileWasm } from "../build-wasm.mjs";
import { at, fail, isInstalled, output } from "../project.mjs";
import { installRust } from "../setup.mjs";
import { hashSources, RELEASE_WASM, whyNotBuilt, writeRecord } from "./record.mjs";

/**
 * The wasm to embed. Its bindings are then in pkg/.
 * @param {{ dev?: boolean, cargo: boolean }} options
 * @returns {Buffer}
 */
export function prepareCore({ dev, cargo }) {
  const problem = whyNotBuilt();
  const compiles = cargo && (dev || problem !== undefined);
  if (!compiles && !problem) return readFileSync(at("pkg", RELEASE_WASM));

  if (compiles && isInstalled("rustup")) installRust();
  if (compiles && !isInstalled("cargo")) {
    fail(
      `The core must be compiled, because ${problem ?? "--dev was given"}, but cargo is not on the PATH.\n` +
        "Install Rust from https://rustup.rs, or build an unchanged release tag, which carries the wasm.",
    );
  }
  if (compiles && !dev) return readFileSync(buildReleaseCore(at("pkg")));
  if (compiles) compileWasm(at("pkg"), { dev });

  const compiled = at("pkg", "catena_bg.wasm");
  if (!existsSync(compiled)) fail(`--no-cargo found no wasm to use: ${problem}. Build once without it.`);
  return readFileSync(compiled);
}

/**
 * Builds the core from its sources, and records that.
 * @param {string} folder
 * @returns {string} The wasm's file.
 */
export function buildReleaseCore(folder) {
  // Taken first, so that a file edited during the build leaves the record stale.
  const sources = hashSources();
  compileWasm(folder);
  const wasm = join(folder, RELEASE_WASM);
  copyFileSync(join(folder, "catena_bg.wasm"), wasm);
  const about = output("rustc", ["-vV"]);
  const [rustc = "", host = ""] = [/^release: (.+)/m, /^host: (.+)/m].map((line) => line.exec(about)?.[1]);
  writeRecord(folder, { sources, rustc, host });
  return wasm;
}
