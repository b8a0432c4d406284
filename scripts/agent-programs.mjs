// Installs the makers' own Claude Code and Codex into .cache/agent-programs, for the tests that run them against a
// loopback server. They are the oldest versions that the product accepts. Nothing is installed for the whole machine.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { at, isEntry } from "./project.mjs";

export const VERSIONS = { "@anthropic-ai/claude-code": "2.1.358", "@openai/codex": "0.177.3" };

const home = at(".cache", "agent-programs");
const stamp = join(home, `${Object.values(VERSIONS).join("_")}.installed`);

/** The folder that holds `claude` and `codex`. */
export const programFolder = join(home, "node_modules", ".bin");

export function areInstalled() {
  return existsSync(stamp);
}

if (isEntry(import.meta.url)) {
  if (!areInstalled()) {
    mkdirSync(home, { recursive: true });
    writeFileSync(join(home, "package.json"), JSON.stringify({ private: true, dependencies: VERSIONS }));
    execFileSync("npm", ["install", "--ignore-scripts", "--no-audit", "--no-fund"], { cwd: home, stdio: "inherit" });
    // This puts the program for this platform in place, and does not run it.
    execFileSync(process.execPath, [join(home, "node_modules/@anthropic-ai/claude-code/install.cjs")], {
      stdio: "inherit",
    });
    writeFileSync(stamp, "");
  }
  console.log(`Claude Code and Codex are in ${programFolder}.`);
}
