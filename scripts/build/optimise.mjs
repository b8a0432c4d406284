// Makes the compiled wasm smaller with wasm-opt, which takes minutes.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { at, readJson, run, sha256 } from "../project.mjs";
import { unlessDone } from "./stamp.mjs";

/** What rustc enables by default for wasm32, and the SIMD that scans embeddings. iOS runs them all from 16.4. */
const FEATURES = [
  "bulk-memory",
  "multivalue",
  "mutable-globals",
  "nontrapping-float-to-int",
  "reference-types",
  "sign-ext",
  "simd",
];
const FLAGS = ["-Os", "--strip-debug", "--strip-producers", ...FEATURES.map((feature) => `--enable-${feature}`)];

/** @returns {string} */
export const optimiserVersion = () => readJson(at("package-lock.json")).packages["node_modules/binaryen"].version;

/**
 * @param {string} folder Where the compiled wasm is.
 * @returns {string} The optimised file.
 */
export function optimise(folder) {
  const [input, optimised] = [join(folder, "catena_bg.wasm"), join(folder, "ready.wasm")];
  unlessDone(
    join(folder, "ready.stamp"),
    () => sha256(readFileSync(input), FLAGS.join()),
    () => run(process.execPath, [at("node_modules/binaryen/bin/wasm-opt"), input, "-o", optimised, ...FLAGS]),
  );
  return optimised;
}
