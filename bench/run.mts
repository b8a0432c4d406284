// `npm run bench [SUITE…]` measures the shipped wasm, and exits with 1 if a target is missed.
import { cpus } from "node:os";
import { table } from "../cli/format.mts";
import type { Suite } from "./suite.mts";

/** A new suite is a module that exports `run`, and a line here. */
const SUITES: Record<string, () => Promise<{ run: Suite }>> = {
  "compile-check": () => import("./compile/check.mts"),
  "compile-cost": () => import("./compile/cost.mts"),
  "compile-disputes": () => import("./compile/disputes.mts"),
  "lint-speed": () => import("./lint/speed.mts"),
  "sources-accounting": () => import("./sources/accounting.mts"),
  "sources-articles": () => import("./sources/articles.mts"),
  "sources-scale": () => import("./sources/scale.mts"),
  "ask-first-request": () => import("./ask/first-request.mts"),
  "ask-quotes": () => import("./ask/retrieval.mts"),
  graph: () => import("./graph/communities.mts"),
  "search-quality": () => import("./search/quality.mts"),
  "search-phrases": () => import("./search/phrases.mts"),
  "search-speed": () => import("./search/speed.mts"),
  "search-scale": () => import("./search/scale.mts"),
  "search-chromium": () => import("./search/chromium.mts"),
  "scale-cold": () => import("./scale/cold.mts"),
  "scale-running": () => import("./scale/running.mts"),
  "scale-exports": () => import("./scale/exports.mts"),
  "scale-batches": () => import("./scale/batches.mts"),
  "plugin-load": () => import("./plugin-load.mts"),
};

const wanted = process.argv.slice(2);
const names = Object.keys(SUITES);
const unknown = wanted.find((start) => !names.some((name) => name.startsWith(start)));
if (unknown !== undefined) {
  console.error(`No suite starts with "${unknown}". There are: ${names.join(", ")}.`);
  process.exit(2);
}

console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}`);
for (const [name, load] of Object.entries(SUITES)) {
  if (wanted.length > 0 && !wanted.some((start) => name.startsWith(start))) continue;
  console.log(`\n## ${name}`);
  const rows = await (await load()).run();
  const cells = rows.map(({ measure, value, target = "", met }) => [
    met === undefined ? "" : met ? "met" : "MISSED",
    measure,
    value,
    target && `(target: ${target})`,
  ]);
  table(cells).forEach((line) => console.log(line));
  if (rows.some(({ met }) => met === false)) process.exitCode = 1;
}
