// `npm run lint` stands in for the directory's source scan, so it must apply every rule that the scan does.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { ESLint } from "eslint";
import obsidianmd from "eslint-plugin-obsidianmd";
import { at, root } from "../../scripts/project.mjs";

const SKIPPED = /^(\..*|node_modules|target|pkg|dist|demo|tests|scripts|docs)$/;

function filesUnder(folder: string): string[] {
  return readdirSync(at(folder), { withFileTypes: true })
    .filter(({ name }) => !SKIPPED.test(name))
    .flatMap((entry) => (entry.isDirectory() ? filesUnder(`${folder}${entry.name}/`) : folder + entry.name));
}

test("each file that the directory scans gets the official rules, but for bare timers where Node runs it too", async () => {
  const ours = new ESLint({ cwd: root });
  const official = new ESLint({ cwd: root, overrideConfigFile: true, overrideConfig: obsidianmd.configs.recommended });
  const scanned = ["package.json", ...filesUnder("").filter((file) => /\.[tj]s$/.test(file))].sort();
  assert.ok(scanned.includes("plugin/main.ts"));

  const weakened: string[] = [];
  for (const file of scanned) {
    const [applied, wanted] = await Promise.all([ours, official].map((eslint) => eslint.calculateConfigForFile(file)));
    for (const [rule, setting] of Object.entries<[number]>(wanted.rules)) {
      if (setting[0] > 0 && JSON.stringify(applied?.rules[rule]) !== JSON.stringify(setting)) {
        weakened.push(`${file} ${rule}`);
      }
    }
  }
  const shared = ["model/programs/run", "model/retry", "model/transport", "sources/web"];
  assert.deepEqual(
    weakened,
    shared.map((name) => `plugin/${name}.ts obsidianmd/prefer-window-timers`),
  );
});
