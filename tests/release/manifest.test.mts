import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { at, readJson } from "../../scripts/project.mjs";
import { manifestProblems } from "../../scripts/release/manifest.mjs";

const manifest = readJson(at("manifest.json"));
const versions = readJson(at("versions.json"));

test("the manifest and versions.json keep the directory's rules", () => {
  assert.deepEqual(manifestProblems(manifest, versions), []);
});

test("npm and cargo have the manifest's version", () => {
  const lock = readJson(at("package-lock.json"));
  const crate = (file: string) => /name = "catena-store"\nversion = "(.*)"/.exec(readFileSync(at(file), "utf8"))?.[1];
  const found = [readJson(at("package.json")).version, lock.version, lock.packages[""].version];
  assert.deepEqual(
    new Set([...found, crate("src/store/Cargo.toml"), crate("Cargo.lock")]),
    new Set([manifest.version]),
  );
});

test("each broken rule of the manifest is named", () => {
  const cases: [object, RegExp][] = [
    [{ id: "Catena_2" }, /"id" may hold only lowercase/],
    [{ id: "catena-plugin" }, /"id" must not hold/],
    [{ name: "Caténa: wiki" }, /"name" may hold only Basic Latin/],
    [{ name: "Wikisidian" }, /"name" must not hold/],
    [{ version: "1.0.0-beta" }, /"version" must be x\.y\.z/],
    [{ minAppVersion: "1.13" }, /"minAppVersion" must be x\.y\.z/],
    [{ description: "A wiki." }, /10 to 250/],
    [{ description: `${"A".repeat(250)}.` }, /10 to 250/],
    [{ description: "Compiles a wiki" }, /full stop/],
    [{ description: "Compiles a wiki (with quotes)." }, /may hold only letters/],
    [{ description: "Compiles a wiki in Obsidian." }, /must not hold/],
    [{ author: "" }, /"author" is missing/],
    [{ id: undefined }, /"id" is missing/],
    [{ isDesktopOnly: "false" }, /true or false/],
    [{ helpUrl: "https://example.com" }, /"helpUrl" is not a key/],
  ];
  for (const [change, expected] of cases) {
    const [problem, ...more] = manifestProblems({ ...manifest, ...change }, versions);
    assert.match(problem ?? "", expected);
    assert.deepEqual(more, []);
  }
});

test("versions.json has rows in order, and only where the minimum changes", () => {
  const problems = (rows: Record<string, string>) => manifestProblems({ ...manifest, version: "0.10.0" }, rows).join();
  assert.equal(problems({ "0.9.0": "1.13.2", "0.10.0": "1.14.0" }), "");
  assert.match(problems({}), /no row/);
  assert.match(problems({ "v0.1.0": "1.13.2" }), /must map x\.y\.z/);
  assert.match(problems({ "0.11.0": "1.13.2" }), /later than the manifest/);
  assert.match(problems({ "0.2.0": "1.14.0", "0.1.0": "1.13.2" }), /0\.1\.0 must come before 0\.2\.0/);
  assert.match(problems({ "0.1.0": "1.13.2", "0.2.0": "1.13.2" }), /repeats the minimum/);
});
