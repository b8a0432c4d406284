// Google's four sample bundles come in and go out again.
import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { temporaryVault } from "../support/cli.mts";
import { assertConformant, isReserved, linksOf, reach, split } from "./bundle.mts";

const BUNDLES = join(
  process.env.CATENA_DATA ?? fileURLToPath(new URL("../../../shared/data", import.meta.url)),
  "okf",
  "bundles",
);
const skip = !existsSync(BUNDLES) && `${BUNDLES} is absent. Set CATENA_DATA.`;

function read(name: string): Record<string, string> {
  const paths = readdirSync(join(BUNDLES, name), { recursive: true, encoding: "utf8" });
  const notes = paths.filter((path) => statSync(join(BUNDLES, name, path)).isFile());
  // The data holds only the Markdown, so one asset that its concepts name is stood in for.
  const assets = name === "acme_retail" ? { "attesters/sql_equality.py": "print('checked')\n" } : {};
  return {
    ...assets,
    ...Object.fromEntries(notes.map((path) => [path, readFileSync(join(BUNDLES, name, path), "utf8")])),
  };
}

function under(folder: string, files: Record<string, string>) {
  return Object.fromEntries(Object.entries(files).map(([path, text]) => [folder + path, text]));
}

/** The front matter with each path field as the file it names. Before 0.3 a bare one could start at the root. */
function meaning(files, path: string, isOld: boolean) {
  const named = (key, value) => {
    if (!["resource", "superseded_by", "computation"].includes(key) || typeof value !== "string") return value;
    const found = [reach(path, value), ...(isOld ? [value] : [])].find((file) => file in files);
    return found ? { file: found } : value;
  };
  return JSON.parse(JSON.stringify(split(files[path]).front ?? {}, named));
}

function assertNothingLost(before, after) {
  assertConformant(after);
  for (const [path, text] of Object.entries<string>(before)) {
    assert.ok(path in after, `${path} is lost`);
    if (!path.endsWith(".md")) assert.equal(after[path], text);
    else if (!isReserved(path)) {
      assert.deepEqual(meaning(after, path, false), meaning(before, path, true), path);
      assert.equal(split(after[path]).body.trim(), split(text).body.trim(), path);
    } else {
      const moved = split(after["index.md"]).front["x-catena-front-matter"]?.[path];
      assert.deepEqual(moved, split(text).front, path);
      for (const line of split(text).body.split("\n")) assert.ok(after[path].includes(line), `${path} lost ${line}`);
    }
  }
}

for (const name of ["acme_retail", "crypto_bitcoin", "ga4", "stackoverflow"]) {
  test(`${name} is adopted and exported with no concept, link or key lost`, { skip }, async (t) => {
    const bundle = read(name);
    for (const folder of ["wiki/", ""]) {
      const [vault, out] = [temporaryVault(t, under(folder, bundle)), temporaryVault(t)];
      const concepts = Object.keys(bundle).filter((path) => path.endsWith(".md") && !isReserved(path));
      assert.equal((await vault.run(["adopt", "--json"])).json.pages, concepts.length);
      const { exit, stderr } = await vault.run(["export", "okf", out.root]);
      assert.equal(exit, 0, stderr);
      assertNothingLost(bundle, out.files());
    }
  });
}

test("a bundle is compiled as sources, and the wiki goes out with citations that reach them", { skip }, async (t) => {
  const bundle = read("acme_retail");
  const [vault, out] = [temporaryVault(t, under("raw/acme/", bundle)), temporaryVault(t)];
  const compiled = (await vault.run(["compile", "--model", "builtin", "--json"])).json;
  const current = Object.keys(bundle).filter(
    (path) => path.endsWith(".md") && !isReserved(path) && !path.includes("legacy"),
  );
  assert.deepEqual(compiled.sources.map(({ path }) => path).sort(), current.map((path) => `raw/acme/${path}`).sort());

  assert.equal((await vault.run(["export", "okf", out.root, "--with-sources"])).exit, 0);
  const files = out.files();
  assertConformant(files);
  let citations = 0;
  for (const path of Object.keys(files).filter((path) => path.endsWith(".md") && !path.startsWith("references/"))) {
    const { front, body } = split(files[path]);
    for (const target of linksOf(path, files[path]))
      assert.ok(target in files || target.includes(":"), `${path}: ${target}`);
    for (const [, label] of body.matchAll(/\[\^(c-\w+)\]/g)) {
      assert.ok(reach(path, front.sources.find(({ id }) => id === label).resource) in files);
      citations++;
    }
  }
  assert.ok(citations > 20);
});
