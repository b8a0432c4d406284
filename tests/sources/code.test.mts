// This repository as a code wiki, checked against what git and TypeScript's own compiler say of it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join, posix, relative } from "node:path";
import { test } from "node:test";
import ts from "typescript";
import { temporaryVault } from "../support/cli.mts";
import { ROOT } from "./support.mts";

const skip = existsSync(join(ROOT, ".git")) ? false : "This is no git checkout.";

function scriptImports(files: Record<string, string>, moduleOf: (path: string) => string): Set<string> {
  const edges = new Set<string>();
  const options = { moduleResolution: ts.ModuleResolutionKind.Bundler, allowJs: true, resolveJsonModule: false };
  for (const [path, text] of Object.entries(files).filter(([path]) => /\.m?[jt]s$/.test(path))) {
    for (const { fileName } of ts.preProcessFile(text, true, true).importedFiles) {
      const found = ts.resolveModuleName(fileName, join(ROOT, path), options, ts.sys).resolvedModule;
      const target = found && relative(ROOT, found.resolvedFileName).replaceAll("\\", "/");
      if (target in files && moduleOf(target) !== moduleOf(path)) edges.add(`${moduleOf(path)} ${moduleOf(target)}`);
    }
  }
  return edges;
}

test("its diagram matches its imports, and one change touches one page", { skip }, async (t) => {
  const tracked = execFileSync("git", ["ls-files", "-z"], { cwd: ROOT, encoding: "utf8" }).split("\0");
  const present = tracked.filter((path) => path && existsSync(join(ROOT, path)));
  const files = Object.fromEntries(present.map((path) => [path, readFileSync(join(ROOT, path), "utf8")]));
  const [repository, vault] = [temporaryVault(t, files), temporaryVault(t)];
  const compile = async () =>
    (await vault.run(["code", repository.root, "--name", "catena", "--model", "builtin", "--json"])).json;
  await compile();

  const diagram = vault.read("wiki/code/catena/catena › dependencies.md").split("## Modules")[1];
  const labels = new Map([...diagram.matchAll(/(\w+)\["(.*)"\]/g)].map(([, id, label]) => [id, label]));
  // In a repository with this many folders, the deepest count as part of their parents.
  const modules = new Set(labels.values());
  const moduleOf = (path: string): string => {
    const folder = posix.dirname(path);
    return folder === "." ? "top level" : modules.has(folder) ? folder : moduleOf(folder);
  };
  const drawn = [...diagram.matchAll(/(\w+) --> (\w+)/g)].map(
    ([, from, to]) => `${labels.get(from)} ${labels.get(to)}`,
  );
  assert.deepEqual(drawn.filter((edge) => !edge.startsWith("src")).sort(), [...scriptImports(files, moduleOf)].sort());
  const crates = Object.keys(files).filter((path) => /^src\/(?!compile\/code\/tests).*\.rs$/.test(path));
  for (const path of crates) {
    for (const [, crate, name] of files[path].matchAll(/^use (?:crate|catena_(\w+))::(\w+)::[A-Z]\w*;/gm)) {
      const root = `src/${crate ?? path.split("/")[1]}`;
      const target = moduleOf(`${root}/${name}/mod.rs` in files ? `${root}/${name}/mod.rs` : `${root}/lib.rs`);
      assert.ok(target === moduleOf(path) || drawn.includes(`${moduleOf(path)} ${target}`), `${path} imports ${name}`);
    }
  }

  const changed = "src/formats/pdf/mod.rs";
  const module = moduleOf(changed).replaceAll("/", " › ");
  repository.write(changed, files[changed].replace("//! ", "//! Changed: "));
  assert.deepEqual((await compile()).changed, [
    `raw/catena (code)/${module}.md`,
    `wiki/code/catena/catena › ${module}.md`,
    "wiki/log.md",
    `wiki/sources/catena › ${module} (source).md`,
  ]);
});
