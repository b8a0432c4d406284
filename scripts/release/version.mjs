// Sets the version in every file that holds it: npm run release:version -- 1.2.3
// Writes all of them or none, and commits nothing.
import { readFileSync, writeFileSync } from "node:fs";
import { at, fail, readJson } from "../project.mjs";
import { isLater, isVersion, lastMinimum, manifestProblems } from "./manifest.mjs";

/**
 * In each file, what stands before the project's own version.
 * @type {[string, RegExp][]}
 */
const PLACES = [
  ["manifest.json", /^ {2}"version": /m],
  ["package.json", /^ {2}"version": /m],
  ["package-lock.json", /^ {2}"version": /m],
  ["package-lock.json", /^ {4}"": \{\s+"name": "[^"]+",\s+"version": /m],
  ["src/store/Cargo.toml", /^name = "catena-store"\s+version = /m],
  ["Cargo.lock", /^name = "catena-store"\s+version = /m],
];

const [version, ...extra] = process.argv.slice(2);
if (version === undefined || extra.length > 0) fail("Give one version: npm run release:version -- 1.2.3", 2);
if (!isVersion(version)) {
  fail(`"${version}" is not a version that Obsidian takes. Give x.y.z, with no "v", suffix or leading zero.`, 2);
}

const [manifest, versions] = [readJson(at("manifest.json")), readJson(at("versions.json"))];
const problems = manifestProblems(manifest, versions);
if (problems.length > 0) fail(problems.join("\n"));
if (!isLater(version, manifest.version)) fail(`${version} is not later than the current ${manifest.version}.`, 2);

/** @type {Map<string, string>} */
const edited = new Map();
for (const [file, before] of PLACES) {
  const text = edited.get(file) ?? readFileSync(at(file), "utf8");
  const place = new RegExp(`(${before.source})"[^"]*"`, "m");
  if (!place.test(text)) fail(`The version was not found in ${file}. Nothing was changed.`);
  edited.set(file, text.replace(place, `$1"${version}"`));
}
if (manifest.minAppVersion !== lastMinimum(versions)) {
  edited.set("versions.json", `${JSON.stringify({ ...versions, [version]: manifest.minAppVersion }, null, 2)}\n`);
}

for (const [file, text] of edited) writeFileSync(at(file), text);
console.log(`Set ${version} in ${[...edited.keys()].join(", ")}.`);
