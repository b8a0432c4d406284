import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { NOTICES, noticesComment, noticesDocument } from "../../scripts/notices/document.mjs";
import { choose, noticesOf } from "../../scripts/notices/licences.mjs";
import { at } from "../../scripts/project.mjs";
import { copyOfProject } from "./project.mts";

const MIT = readFileSync(at("scripts/notices/texts/MIT.txt"), "utf8");

test("the notices are those of what ships, and the check fails once they are not", (t) => {
  const code = ["scripts", "plugin", "cli", "site", "src", "tests/scripted-model", "pkg/catena.js"];
  const project = copyOfProject(t, [...code, "Cargo.toml", "Cargo.lock", "package.json", "tsconfig.json", NOTICES]);
  project.linkPackages();
  const check = () => project.script(["scripts/notices.mjs", "--check"]);
  const current = check();
  assert.equal(current.status, 0, current.stderr);

  project.write("plugin/main.ts", `${project.read("plugin/main.ts")}export { parse } from "yaml";\n`);
  const stale = check();
  assert.match(stale.stderr, /is out of date/);
  assert.equal(stale.status, 1);
});

test("each built file ends with the notices of what it holds", () => {
  const [site, plugin, cli] = (["site", "plugin", "cli"] as const).map(noticesComment);
  assert.ok(readFileSync(at("dist/main.js"), "utf8").endsWith(plugin));
  assert.ok(readFileSync(at("dist/catena.mjs"), "utf8").endsWith(cli));
  const named = (text: string) => ["sigma", "Dr Martin Porter", "Adobe"].filter((name) => text.includes(name));
  assert.deepEqual([site, plugin, cli].map(named), [
    ["sigma"],
    ["sigma", "Dr Martin Porter"],
    ["sigma", "Dr Martin Porter", "Adobe"],
  ]);
});

test("a licence expression is met with allowed licences, or not at all", () => {
  assert.deepEqual(choose("Unlicense/MIT"), ["MIT"]);
  assert.deepEqual(choose("(GPL-3.0-only OR Apache-2.0)"), ["Apache-2.0"]);
  assert.deepEqual(choose("(Apache-2.0 OR MIT) AND BSD-3-Clause"), ["MIT", "BSD-3-Clause"]);
  assert.deepEqual(choose("GPL-3.0-only AND MIT OR ISC"), ["ISC"]);
  for (const refused of ["GPL-3.0-only", "MIT AND LGPL-2.1-only", "MIT WITH Other", "SEE LICENSE IN MIT", "(MIT", ""]) {
    assert.equal(choose(refused), undefined, refused);
  }
});

test("a component that cannot be credited is refused by name", () => {
  assert.throws(() => noticesOf({ name: "tea 1.0.0", licence: "GPL-3.0-only", files: {} }), /tea 1\.0\.0 has .*GPL/);
  assert.throws(() => noticesOf({ name: "tea 1.0.0", licence: null, files: {} }), /tea 1\.0\.0 has no licence/);
  assert.throws(() => noticesOf({ name: "tea 1.0.0", licence: "ISC", files: {} }), /no file with those terms/);
});

test("MPL-2.0 is allowed only for an unmodified crate, and the notice says where its source is", () => {
  const tea = { name: "tea 1.0.0", licence: "MPL-2.0", files: {} };
  assert.throws(() => noticesOf(tea), /only for an unmodified crate/);
  const [{ holders, terms }] = noticesOf({ ...tea, unmodifiedSource: "https://example.org/tea" });
  assert.deepEqual(holders, ["Used unmodified. Its source is at https://example.org/tea"]);
  assert.match(terms, /Mozilla Public License/);
});

test("shared terms are given once, and every holder and NOTICE file is kept, in any order of input", () => {
  const plugin = [
    { name: "tea", licence: "MIT", files: { LICENSE: `Copyright Tea\n\n${MIT}` } },
    { name: "milk", licence: "MIT", files: { LICENSE: `Copyright Milk\r\n\r\n${MIT.replace(/, /g, ",\r\n")}` } },
    { name: "sugar", licence: "Apache-2.0", files: { NOTICE: "Made from beets." } },
  ];
  const text = noticesDocument({ site: [], plugin, cli: plugin });
  assert.equal(text.match(/Permission is hereby granted/g)?.length, 1);
  assert.match(
    text,
    /milk: MIT \[1]\n {2}Copyright Milk\nsugar: Apache-2.0 \[2]\n {2}Made from beets\.\ntea: MIT \[1]/,
  );
  assert.equal(noticesDocument({ site: [], plugin: plugin.toReversed(), cli: [] }), text);
});
