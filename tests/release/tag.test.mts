// From a branch to a release tag, and from the tag to the same bytes without Rust. A stand-in plays Rust, whose
// release build takes minutes; git and the bundler are real.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { at, sha256 } from "../../scripts/project.mjs";
import { temporaryVault } from "../support/cli.mts";
import { GIT_ENV, repository } from "../support/git.mts";
import { copyOfProject } from "./project.mts";

const PROJECT = [
  ...["scripts", "plugin", "cli", "site", "src/wasm/lib.rs", "Cargo.toml", "Cargo.lock", "tsconfig.json", ".gitignore"],
  "examples",
  ...["package.json", "package-lock.json", "manifest.json", "versions.json", "LICENSE", "THIRD-PARTY-NOTICES.txt"],
];

test("a release tag", { skip: process.platform === "win32" }, async (t) => {
  const project = copyOfProject(t, PROJECT);
  project.linkPackages();
  const git = repository(project.root);
  git("add", ".");
  git("commit", "--message", "Start");
  const { version } = JSON.parse(project.read("manifest.json"));

  const [gitOnly, rust] = [temporaryVault(t), temporaryVault(t)];
  symlinkSync(execFileSync("which", ["git"], { encoding: "utf8" }).trim(), join(gitOnly.root, "git"));
  for (const name of ["cargo", "rustc"]) {
    rust.write(name, `#!/bin/sh\nexec "$STAND_IN_NODE" "$STAND_IN" ${name} "$@"\n`);
    chmodSync(join(rust.root, name), 0o755);
  }
  const withoutRust = { ...GIT_ENV, PATH: gitOnly.root };
  const withRust = {
    ...GIT_ENV,
    PATH: `${gitOnly.root}:${rust.root}`,
    STAND_IN: at("tests/release/rust-stand-in.mjs"),
    STAND_IN_NODE: process.execPath,
  };

  const passes = (script: string, env: NodeJS.ProcessEnv) => {
    const { status, stdout, stderr } = project.script(`scripts/${script}`.split(" "), env);
    assert.equal(status, 0, stderr);
    return stdout;
  };
  const refuses = (script: string, env: NodeJS.ProcessEnv, reason: RegExp) => {
    const { status, stderr } = project.script(`scripts/${script}`.split(" "), env);
    assert.match(stderr, reason);
    assert.notEqual(status, 0);
  };
  const mainJs = () => sha256(project.read("dist/main.js"));

  await t.test("is not made without Rust, or from what is not committed", () => {
    refuses("release/tag.mjs", withoutRust, /release\.json is missing.*cargo is not on the PATH/);
    project.write("src/new.rs", "");
    refuses("release/tag.mjs", withRust, /Commit or remove these first:\n\?\? src\/new\.rs/);
    rmSync(join(project.root, "src/new.rs"));
    project.edit("manifest.json", /"minAppVersion": ".*"/, '"minAppVersion": "50.1.0"');
    refuses("release/tag.mjs", withRust, /no row for the minimum 50\.1\.0/);
    git("restore", ".");
    assert.equal(git("tag"), "");
  });

  await t.test("adds the core to the branch's commit, and leaves the branch alone", () => {
    const head = git("rev-parse", "main");
    passes("release/tag.mjs", withRust);
    assert.deepEqual([git("tag"), git("rev-parse", `${version}^`), git("rev-parse", "main")], [version, head, head]);
    const added = ["catena.d.ts", "catena.js", "release.json", "release.wasm"].map((name) => `A\tpkg/${name}`);
    assert.deepEqual(git("diff", "--name-status", "main", version).split("\n"), added);
    assert.equal(git("status", "--porcelain"), "");
    refuses("release/tag.mjs", withRust, /The tag .* exists/);
    refuses("release/verify.mjs", withRust, /carries no core/);
  });

  await t.test("builds its own wasm where Rust is another, and the same bytes where there is none", () => {
    for (const folder of ["pkg", "target"]) rmSync(join(project.root, folder), { recursive: true });
    git("switch", "--quiet", "--detach", version);
    passes("build.mjs", { ...withRust, STAND_IN_RUST: "2.0.0", TZ: "Pacific/Auckland", CI: "1" });
    assert.match(passes("release/verify.mjs", withRust), /builds the same dist[^]*is what its sources build/);
  });

  await t.test("fails verification if the sources build another wasm, or dist/ is another", () => {
    const otherRust = { ...withRust, STAND_IN_RUST: "2.0.0" };
    refuses(
      "release/verify.mjs",
      otherRust,
      /another release\.wasm[^]*built with Rust 1\.0\.0 .* this is Rust 2\.0\.0/,
    );
    project.write("dist/styles.css", "");
    refuses("release/verify.mjs --no-cargo", withoutRust, /builds another styles\.css than dist/);
  });

  await t.test("does not use a core that no longer fits", () => {
    for (const path of ["src/wasm/lib.rs", "Cargo.lock", "scripts/build-wasm.mjs"]) {
      project.edit(path, /$/, "\n");
      refuses("build.mjs", withoutRust, /Rust sources have changed.*cargo is not on the PATH/);
      git("restore", path);
    }
    project.write("pkg/release.wasm", "other");
    refuses("build.mjs", withoutRust, /release\.wasm is not the recorded file/);
    git("restore", "pkg");
  });

  await t.test("has its core compiled again once the sources change", () => {
    const before = mainJs();
    project.edit("src/wasm/lib.rs", /$/, "\n");
    passes("build.mjs", withRust);
    assert.notEqual(mainJs(), before);
  });
});
