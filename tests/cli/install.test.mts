// The command line as people install it, outside the checkout.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { temporaryVault } from "../support/cli.mts";
import { assertValidWiki } from "../support/valid-wiki.mts";
import { REPORT } from "./harness.mts";

const checkout = fileURLToPath(new URL("../..", import.meta.url));
// `npm test` describes the checkout in these, which a person's shell does not.
const shell = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_config_(local_|global_)?prefix$/.test(name)),
);
const npm = (cwd, args, env = {}) =>
  execFileSync("npm", [...args, "--no-audit", "--no-fund"], { cwd, env: { ...shell, ...env }, stdio: "pipe" });

/** Runs it with nothing but Node on the path. */
function assertCompiles(t, program) {
  const [vault, bin] = [temporaryVault(t, REPORT), temporaryVault(t).root];
  symlinkSync(process.execPath, join(bin, "node"));
  const output = execFileSync(program, ["compile", "--model", "builtin", "--json"], {
    cwd: vault.root,
    env: { PATH: bin },
    stdio: "pipe",
  });
  assert.equal(JSON.parse(output).sources[0].status, "draft");
  assertValidWiki(vault.files(), REPORT);
}

test("from npm pack, it installs offline with no script and no other package", (t) => {
  const { root } = temporaryVault(t);
  // The tests have just built dist/.
  npm(checkout, ["pack", "--ignore-scripts", "--pack-destination", root]);
  const tarball = join(root, readdirSync(root)[0]);
  npm(root, ["install", "--global", "--prefix", root, "--offline", "--ignore-scripts", tarball]);
  assert.ok(!readdirSync(join(root, "lib/node_modules/catena-wiki")).includes("node_modules"));
  assertCompiles(t, join(root, "bin", "catena"));
});

const skip = !process.env.CATENA_TEST_GIT && "it makes a release build of the last commit; set CATENA_TEST_GIT=1";

test("from a git URL, it builds itself", { skip }, (t) => {
  const { root } = temporaryVault(t, { "package.json": "{}" });
  const CARGO_TARGET_DIR = process.env.CARGO_TARGET_DIR ?? join(checkout, "target");
  npm(root, ["install", `git+${pathToFileURL(checkout).href.replace(/\/$/, "")}`], { CARGO_TARGET_DIR });
  assertCompiles(t, join(root, "node_modules", ".bin", "catena"));
});
