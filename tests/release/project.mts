// A temporary copy of the project, for the scripts that change or tag it.
import { spawnSync } from "node:child_process";
import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import type { TestContext } from "node:test";
import { at } from "../../scripts/project.mjs";
import { temporaryVault } from "../support/cli.mts";

export function copyOfProject(t: TestContext, paths: string[]) {
  const { root, read, write, files } = temporaryVault(t);
  for (const path of paths) cpSync(at(path), join(root, path), { recursive: true });
  return {
    root,
    read,
    write,
    files,
    linkPackages: () => symlinkSync(at("node_modules"), join(root, "node_modules")),
    edit: (path: string, from: string | RegExp, to: string) => write(path, read(path).replace(from, to)),
    script: (args: string[], env: NodeJS.ProcessEnv = process.env) =>
      spawnSync(process.execPath, args, { cwd: root, env, encoding: "utf8" }),
  };
}
