import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";

/**
 * Runs a slow step, unless `stampFile` says that it last finished with this stamp.
 * @param {string} stampFile
 * @param {() => string} stamp A hash of what the step depends on. It is taken again afterwards.
 * @param {() => void} step
 */
export function unlessDone(stampFile, stamp, step) {
  if (existsSync(stampFile) && readFileSync(stampFile, "utf8") === stamp()) return;
  rmSync(stampFile, { force: true });
  step();
  writeFileSync(stampFile, stamp());
}
