// One cold index build and one lint of the vault in a JSON file, in a process of its own.
import { readFileSync } from "node:fs";
import { filesOf, milliseconds, openCore } from "../suite.mts";

export interface Trial {
  index: number;
  lint: number;
  pages: number;
  findings: number;
  errors: number;
}

const { call } = await openCore(
  filesOf(JSON.parse(readFileSync(process.argv[2] ?? "", "utf8")) as [string, string][]),
  new Map(),
  {
    // The cache is no part of either figure.
    writeState: () => Promise.resolve(),
  },
);
const trial: Trial = { index: 0, lint: 0, pages: 0, findings: 0, errors: 0 };
trial.index = await milliseconds(() => call("index_notes", {}));
trial.lint = await milliseconds(async () => {
  const { pages, findings } = await call("lint", {});
  Object.assign(trial, {
    pages,
    findings: findings.length,
    errors: findings.filter(({ severity }) => severity === "error").length,
  });
});
console.log(JSON.stringify(trial));
