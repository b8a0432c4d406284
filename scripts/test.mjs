// `npm test`: sets up and builds everything, and runs the Rust tests and every tests/**/*.test.mts against dist/.
//   npm test -- --dev         builds an unoptimised wasm, which is quicker to make
//   npm test -- providers     runs only the test files whose path holds that word
//   npm test -- --lint        also runs the formatters, the linters and the type check, as .ci/run does
import { existsSync, readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { at, fail, PUBLIC_DATA, WASM_TARGET } from "./project.mjs";
import { setUp } from "./setup.mjs";
import { runSteps } from "./steps.mjs";

/** @typedef {import("./steps.mjs").Step} Step */

const args = process.argv.slice(2);
const words = args.filter((arg) => !arg.startsWith("--"));
const buildOptions = args.filter((arg) => arg.startsWith("--") && arg !== "--lint");
const files = readdirSync(at("tests"), { recursive: true, encoding: "utf8" })
  .filter((name) => !name.includes("node_modules"))
  .map((name) => join("tests", name))
  .filter((file) => file.endsWith(".test.mts") && (words.length === 0 || words.some((word) => file.includes(word))))
  .sort();
if (files.length === 0) fail(`No test file's path holds ${words.join(" or ")}.`, 2);
if (words.length > 0 && args.includes("--lint")) fail("--lint checks the whole project, so it takes no word.", 2);

setUp();
const steps = [
  ...nodeSteps(),
  ...(words.length === 0 ? rustSteps() : []),
  ...(args.includes("--lint") ? lintSteps() : []),
];
process.exitCode = (await runSteps(steps)) ? 0 : 1;

/** @returns {Step[]} */
function nodeSteps() {
  // A test file often waits for a child process or a browser, so one more than the cores keeps them all busy.
  const options = ["--test", "--test-reporter=spec", `--test-concurrency=${availableParallelism() + 1}`];
  const test = [process.execPath, "--import", "tsx", ...options, ...files];
  return [
    { name: "build", command: [process.execPath, "scripts/build.mjs", ...buildOptions], isLive: true },
    { name: "Node tests", command: test, needs: ["build"], isLive: true },
  ];
}

/**
 * A Rust test cannot skip itself, so those that read public data are ignored unless they are asked for.
 * @returns {Step[]}
 */
function rustSteps() {
  const test = ["cargo", "test", "--locked", "--quiet", "--no-fail-fast"];
  const steps = [{ name: "Rust tests", command: test }];
  if (!existsSync(PUBLIC_DATA)) {
    console.log(`Skipping the Rust tests on public data: ${PUBLIC_DATA} is absent. Set CATENA_DATA.`);
    return steps;
  }
  const command = [...test, "--lib", "--", "--ignored", "public_data"];
  return [...steps, { name: "Rust tests on public data", command, needs: ["Rust tests"] }];
}

/** @returns {Step[]} */
function lintSteps() {
  const clippy = (...targets) => ["cargo", "clippy", "--locked", "--quiet", ...targets, "--", "-D", "warnings"];
  const workflows = readdirSync(at(".github", "workflows")).map((name) => join(".github", "workflows", name));
  return [
    { name: "actionlint", command: ["actionlint", ...workflows] },
    { name: "shellcheck", command: ["shellcheck", ".ci/run"] },
    { name: "rustfmt", command: ["cargo", "fmt", "--all", "--check"] },
    // Cargo lets one command at a time build in a folder, and the tests should be the first.
    { name: "Clippy", command: clippy("--all-targets"), needs: ["Rust tests"] },
    { name: "Clippy for wasm", command: clippy("--package", "catena", "--target", WASM_TARGET), needs: ["Clippy"] },
    // Both read the types that the build generates.
    { name: "TypeScript", command: ["npm", "run", "--silent", "typecheck"], needs: ["build"] },
    { name: "ESLint and Prettier", command: ["npm", "run", "--silent", "lint"], needs: ["build"] },
  ];
}
