// A git repository that the settings of whoever runs the tests do not reach.
import { execFileSync } from "node:child_process";

export const GIT_ENV = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
Object.assign(process.env, GIT_ENV);

/** Gives a function that runs git there. */
export function repository(root) {
  const git = (...args) => execFileSync("git", args, { cwd: root, encoding: "utf8" }).trimEnd();
  git("init", "--quiet", "--initial-branch=main");
  git("config", "user.name", "Test");
  git("config", "user.email", "test@example.invalid");
  return git;
}
