// `npm test`: sets up and builds everything, then runs the Rust tests and every tests/**/*.test.mts against dist/.
//   npm test -- --dev         builds an unoptimised wasm, which is quicker to make
//   npm test -- providers     runs only the test files whose path holds that word
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { at, fail, run, succeeds } from "./project.mjs";
import { setUp } from "./setup.mjs";

const args = process.argv.slice(2);
const words = args.filter((arg) => !arg.startsWith("--"));
const files = readdirSync(at("tests"), { recursive: true, encoding: "utf8" })
  .filter((name) => !name.includes("node_modules"))
  .map((name) => join("tests", name))
  .filter((file) => file.endsWith(".test.mts") && (words.length === 0 || words.some((word) => file.includes(word))))
  .sort();
if (files.length === 0) fail(`No test file's path holds ${words.join(" or ")}.`, 2);

setUp();
run(process.execPath, ["scripts/build.mjs", ...args.filter((arg) => arg.startsWith("--"))]);
const rust = words.length > 0 || succeeds("cargo", ["test", "--locked", "--quiet"]);
const node = succeeds(process.execPath, ["--import", "tsx", "--test", "--test-reporter=spec", ...files]);
if (!rust) console.error("The Rust tests failed; see above.");
process.exit(rust && node ? 0 : 1);
