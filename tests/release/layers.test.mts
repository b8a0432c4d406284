// Cargo keeps the crates in layers. This keeps the top modules of each crate in layers too.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { at } from "../../scripts/project.mjs";

/** For each top module of a crate, the others that it names, with a file that does so. Tests are left out. */
function importsOf(crate: string) {
  const imports = new Map<string, Map<string, string>>();
  for (const file of readdirSync(at("src", crate), { recursive: true, encoding: "utf8" })) {
    const path = file.replace(/([\\/]mod)?\.rs$/, "").split(/[\\/]/);
    if (!file.endsWith(".rs") || path.some((name) => /^(lib|tests|testing|examples|fuzz)$/.test(name))) continue;
    const code = readFileSync(at("src", crate, file), "utf8")
      .split("#[cfg(test)]\nmod tests {")[0]
      .replace(/\/\/.*/g, "");
    const root = `(?:crate::|(?<!::)${"super::".repeat(path.length)})`;
    const named = [...code.matchAll(new RegExp(`${root}(\\w+|\\{[^;]*\\})`, "g"))].flatMap(([, names]) =>
      [...names.replace(/::\{[^}]*\}|::\w+/g, "").matchAll(/\w+/g)].map(([name]) => name),
    );
    const known = imports.get(path[0]) ?? new Map<string, string>();
    for (const name of named) if (name !== path[0]) known.set(name, file);
    imports.set(path[0], known);
  }
  return imports;
}

/** The shortest chain of imports from `start` back to itself. */
function circleThrough(start: string, imports: Map<string, Map<string, string>>) {
  const chains = new Map([[start, start]]);
  for (const [module, chain] of chains) {
    for (const [next, file] of imports.get(module) ?? []) {
      const longer = `${chain} → ${next} (in ${file})`;
      if (next === start) return longer;
      if (!chains.has(next)) chains.set(next, longer);
    }
  }
}

for (const crate of readdirSync(at("src"))) {
  test(`the top modules of src/${crate} do not import each other in a circle`, () => {
    const imports = importsOf(crate);
    assert.ok(crate === "wasm" || imports.size > 1);
    assert.deepEqual(
      [...imports.keys()].flatMap((module) => circleThrough(module, imports) ?? []),
      [],
    );
  });
}
