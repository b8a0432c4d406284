// Tags the manifest's version. The tag is a child of HEAD that adds the built core, and is on no branch.
// Changes neither the branch nor the index, and pushes nothing.
import { join } from "node:path";
import { prepareCore } from "../build/core.mjs";
import { CORE_FILES, RECORD, whyNotBuilt } from "../build/record.mjs";
import { at, fail, output, readJson, switches, temporaryFolder } from "../project.mjs";
import { lastMinimum, manifestProblems } from "./manifest.mjs";

switches();
const [manifest, versions] = [readJson(at("manifest.json")), readJson(at("versions.json"))];
const { version, minAppVersion } = manifest;

const problems = manifestProblems(manifest, versions);
if (problems.length > 0) fail(problems.join("\n"));
if (minAppVersion !== lastMinimum(versions)) {
  fail(`versions.json has no row for the minimum ${minAppVersion}. Set a new version with "npm run release:version".`);
}
if (output("git", ["tag", "--list", version])) {
  fail(`The tag ${version} exists. Set a new version with "npm run release:version".`);
}
if (output("git", ["ls-files", "pkg"])) fail("This commit already carries a built core. Tag a commit of a branch.");
assertCommitted();
prepareCore({ cargo: true });
// The build takes minutes, in which someone may edit or commit.
assertCommitted();
const stale = whyNotBuilt();
if (stale) fail(`Nothing was tagged, because ${stale}. Run this again.`);

const env = { ...process.env, GIT_INDEX_FILE: join(temporaryFolder(), "index") };
/** @param {...string} args */
const git = (...args) => output("git", args, { env });
git("read-tree", "HEAD");
git("add", "--force", ...[...CORE_FILES, RECORD].map((name) => `pkg/${name}`));
const why = "The community directory builds a release from its tag, and may have no Rust.";
const commit = git("commit-tree", git("write-tree"), "-p", "HEAD", "-m", `Carry the core of ${version}`, "-m", why);
git("tag", "--annotate", "--message", `${manifest.name} ${version}`, version, commit);
console.log(`Tagged ${version}. Nothing was pushed.`);

function assertCommitted() {
  const changes = output("git", ["status", "--porcelain", "--untracked-files=all"]);
  if (changes) fail(`A tag is built from what is committed. Commit or remove these first:\n${changes}`);
}
