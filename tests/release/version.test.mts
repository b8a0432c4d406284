import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import { copyOfProject } from "./project.mts";

const HOLDERS = ["Cargo.lock", "manifest.json", "package-lock.json", "package.json", "src/store/Cargo.toml"];

function open(t: TestContext) {
  const project = copyOfProject(t, [...HOLDERS, "versions.json", "scripts/project.mjs", "scripts/release"]);
  const { version } = JSON.parse(project.read("manifest.json"));
  return { project, version, set: (...args: string[]) => project.script(["scripts/release/version.mjs", ...args]) };
}

test("a new version changes the project's own version lines and no other", (t) => {
  const { project, version, set } = open(t);
  const before = project.files();
  assert.equal(set("987.0.0").status, 0);

  const changed = Object.entries(project.files()).flatMap(([path, text]) => {
    assert.equal(text.replaceAll('"987.0.0"', `"${version}"`), before[path]);
    return [...text.matchAll(/"987\.0\.0"/g)].map(() => path);
  });
  assert.deepEqual(changed, [...HOLDERS, "package-lock.json"].sort());
  assert.match(project.read("Cargo.lock"), /name = "catena-store"\nversion = "987\.0\.0"/);
  assert.equal(JSON.parse(project.read("package-lock.json")).packages[""].version, "987.0.0");
});

test("versions.json gets a row when the minimum has changed, and not again", (t) => {
  const { project, set } = open(t);
  const rows = () => JSON.parse(project.read("versions.json"));
  const before = rows();
  project.edit("manifest.json", /"minAppVersion": ".*"/, '"minAppVersion": "50.1.0"');
  assert.deepEqual([set("987.9.0").status, set("987.10.0").status], [0, 0]);
  assert.deepEqual(rows(), { ...before, "987.9.0": "50.1.0" });
});

test("a bad version is refused, with the reason", (t) => {
  const { project, version, set } = open(t);
  const before = project.files();
  const cases: [string[], RegExp][] = [
    [[], /Give one version/],
    [["987.0.0", "988.0.0"], /Give one version/],
    ...["v987.0.0", "987.0", "987.0.0-beta.1", "987.01.0", "987.0.0\n", "", "minor"].map((text): [string[], RegExp] => [
      [text],
      /Give x\.y\.z/,
    ]),
    [[version], /not later than the current/],
    [["0.0.9"], /not later than the current/],
  ];
  for (const [args, reason] of cases) {
    const { status, stderr } = set(...args);
    assert.match(stderr, reason);
    assert.equal(status, 2);
  }
  assert.deepEqual(project.files(), before);
});

test("if one file cannot be changed, none is", (t) => {
  const { project, set } = open(t);
  project.edit("Cargo.lock", 'name = "catena-store"', 'name = "other"');
  const before = project.files();
  const { status, stderr } = set("987.0.0");
  assert.match(stderr, /not found in Cargo\.lock/);
  assert.equal(status, 1);
  assert.deepEqual(project.files(), before);
});
