// `npm test`: sets up and builds everything, then runs the Rust tests and every tests/**/*.test.mts against dist/.
//   npm test -- --dev         builds an unoptimised wasm, which is quicker to make
//   npm test -- providers     runs only the test files whose path holds that word
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { root, run, setUp, succeeds } from "./setup.mjs";

const args = process.argv.slice(2);
const words = args.filter((arg) => !arg.startsWith("--"));
const files = readdirSync(join(root, "tests"), { recursive: true })
  .map((name) => join("tests", name))
  .filter((file) => file.endsWith(".test.mts") && (words.length === 0 || words.some((word) => file.includes(word))))
  .sort();
if (files.length === 0) {
  console.error(`No test file's path holds ${words.join(" or ")}.`);
  process.exit(2);
}

setUp();
run(process.execPath, ["scripts/build.mjs", ...args.filter((arg) => arg.startsWith("--"))]);
const rust = words.length > 0 || succeeds("cargo", ["test", "--locked", "--quiet"]);
const node = succeeds(process.execPath, ["--import", "tsx", "--test", "--test-reporter=spec", ...files]);
if (!rust) console.error("The Rust tests failed; see above.");
process.exit(rust && node ? 0 : 1);
