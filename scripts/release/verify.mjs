// Checks a release tag that is checked out and built:
// 1. a copy of it with no git, no Rust and no environment, like the directory's scanner, builds the same dist/;
// 2. its Rust sources build the core that it carries. --no-cargo leaves this out.
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join, sep } from "node:path";
import { buildReleaseCore } from "../build/core.mjs";
import { CORE_FILES, readRecord, RECORD, whyNotBuilt } from "../build/record.mjs";
import { at, fail, isInstalled, output, PLUGIN_FILES, run, switches, temporaryFolder } from "../project.mjs";

const BUILT = [...PLUGIN_FILES, "catena.mjs"];

const { "no-cargo": noCargo } = switches("no-cargo");
if (!output("git", ["ls-files", `pkg/${RECORD}`])) fail("This commit carries no core. Check out a release tag.");
const problem = whyNotBuilt();
if (problem) fail(`The carried core does not fit this commit: ${problem}.`);
if (!BUILT.every((name) => existsSync(at("dist", name)))) fail('There is no dist/ to check. Run "npm run build".');
if (!noCargo && !isInstalled("cargo")) fail("cargo is not on the PATH. --no-cargo checks all but the wasm's origin.");

verifyBareBuild();
if (!noCargo) verifyCore();

function verifyBareBuild() {
  const copy = temporaryFolder();
  run("git", ["checkout-index", "--all", `--prefix=${copy}${sep}`]);
  symlinkSync(at("node_modules"), join(copy, "node_modules"), "junction");
  run(process.execPath, ["scripts/build.mjs"], { cwd: copy, env: { PATH: temporaryFolder() } });
  const differing = BUILT.filter(
    (name) => !readFileSync(at("dist", name)).equals(readFileSync(join(copy, "dist", name))),
  );
  if (differing.length > 0) fail(`A clean copy of this commit builds another ${differing.join(", ")} than dist/ has.`);
  console.log("A copy without git or Rust builds the same dist/.");
}

function verifyCore() {
  const folder = temporaryFolder();
  buildReleaseCore(folder);
  const [carried, built] = [readRecord(at("pkg")), readRecord(folder)];
  const differing = CORE_FILES.filter((name) => carried.files[name] !== built.files[name]);
  if (differing.length > 0) {
    const [theirs, ours] = [carried, built].map(({ rustc, host }) => `Rust ${rustc} on ${host}`);
    const cause =
      theirs === ours ? "" : `\nThe tag was built with ${theirs}, and this is ${ours}. They must be the same.`;
    fail(`The sources build another ${differing.join(", ")} than the tag carries.${cause}`);
  }
  console.log("The carried core is what its sources build.");
}
