// npm's `prepare`: builds dist/ when the package is packed, linked, or installed from git or from a folder.
// npm also runs it after installing the checkout's own packages, where it must do nothing.
import { realpathSync } from "node:fs";
import { whyNotBuilt } from "./build/record.mjs";
import { root, run } from "./project.mjs";
import { installRust } from "./setup.mjs";

const { env } = process;
const project = env.npm_config_local_prefix ?? env.INIT_CWD ?? root;
const isWanted =
  ["pack", "publish", "link"].includes(env.npm_command) ||
  env.npm_config_global === "true" ||
  realpathSync(project) !== realpathSync(root);

// Before version 11, `npm pack --ignore-scripts` still runs this one.
if (isWanted && env.npm_config_ignore_scripts !== "true") {
  // These describe the install that asked for the build, and would send the checkout's packages there.
  for (const name of ["global", "location", "prefix", "local_prefix"]) delete env[`npm_config_${name}`];
  if (whyNotBuilt()) installRust();
  run(process.execPath, ["scripts/build.mjs"]);
}
