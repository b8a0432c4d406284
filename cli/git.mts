// Commits what an operation wrote, and nothing else. A person's work stays as it was, staged or not, so a file that
// held uncommitted changes before the operation is left out.
import { spawnSync } from "node:child_process";
import type { Host, UndoReport } from "../pkg/catena";
import { CatenaError } from "../plugin/core/errors";
import { harmless } from "../plugin/core/harmless";
import type { Context, Options } from "./command.mts";
import { note } from "./terminal.mts";

export const COMMIT_OPTION: Options = { commit: { help: "Commit the files that each operation writes to git" } };

export class Repository {
  /** The first commit that failed. */
  failure: CatenaError | undefined;

  private constructor(
    readonly root: string,
    /** The vault's folder within it: empty, or ending in a slash. */
    readonly prefix: string,
  ) {}

  static around(vault: string): Repository {
    try {
      const [root = "", prefix = ""] = git(vault, ["rev-parse", "--show-toplevel", "--show-prefix"]).split("\n");
      return new Repository(root, prefix);
    } catch (thrown) {
      const step = 'Install git if it is missing, and run "git init" there.';
      throw new CatenaError("usage", `git finds no repository at ${vault} (${(thrown as Error).message}). ${step}`);
    }
  }

  /** Runs an operation on a host whose writes are followed, and commits them under `title`. */
  async committing<Result>(
    host: Host,
    operation: (host: Host) => Promise<Result>,
    title: (result?: Result) => Promise<string>,
  ): Promise<Result> {
    const wasClean = new Map<string, boolean>();
    const write: Host["write"] = async (path, expected, bytes) => {
      // Asked at the last moment, since a person may edit a page in the middle of a long batch.
      const clean = wasClean.get(path) ?? this.isClean(path);
      const written = await host.write(path, expected, bytes);
      if (written) wasClean.set(path, clean);
      return written;
    };
    let result: Result | undefined;
    try {
      return (result = await operation({ ...host, write }));
    } finally {
      if (wasClean.size > 0) this.commit(wasClean, await title(result));
    }
  }

  private isClean(path: string): boolean {
    try {
      return this.uncommitted([path, path.normalize("NFD")]).length === 0;
    } catch {
      // The page must still be written. The commit reports what is wrong with git.
      return false;
    }
  }

  private commit(wasClean: Map<string, boolean>, title: string): void {
    const inVault = (file: string): string => file.slice(this.prefix.length).normalize();
    try {
      // Asking git leaves out ignored files, and gives each name in its own spelling.
      const changed = this.uncommitted(["."]);
      const ours = changed.filter((file) => wasClean.get(inVault(file)) === true);
      for (const file of changed.filter((file) => wasClean.get(inVault(file)) === false)) {
        note(`${inVault(file)} had uncommitted changes before, so it was left for you to commit.`);
      }
      if (ours.length === 0) return;
      const onOurs = (...args: string[]): string =>
        git(this.root, [...args, "--pathspec-from-file=-", "--pathspec-file-nul"], ours.join("\0"));
      onOurs("add");
      try {
        onOurs("commit", "--only", "--quiet", `--message=${harmless(title)}`, "--message=Written by Catena Wiki.");
      } catch (thrown) {
        onOurs("reset", "--quiet");
        throw thrown;
      }
    } catch (thrown) {
      const cause = (thrown as Error).message;
      const message = `The files are written, but git did not commit them (${cause}). Mend that, and commit them yourself.`;
      this.failure ??= new CatenaError("io", message);
      note(message);
    }
  }

  /** Takes the vault's paths, and gives the repository's. */
  private uncommitted(paths: string[]): string[] {
    const status = ["status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--"];
    const entries = git(this.root, [...status, ...paths.map((path) => this.prefix + path)]).split("\0");
    return entries.filter(Boolean).map((entry) => entry.slice(3));
  }
}

/** Names the commit of an operation that starts now, as the history will name it. */
export function titleOf(call: Context["call"], operation: string): (result?: unknown) => Promise<string> {
  const started = Date.now();
  return async (result) => {
    if (operation === "undo" && result) return `Undo: ${(result as UndoReport).undone}`;
    const entries = await call("history", {}).catch(() => []);
    return entries.find(({ time }) => time >= started)?.title ?? `Catena Wiki: ${operation}`;
  };
}

function git(cwd: string, args: string[], input = ""): string {
  const all = ["--literal-pathspecs", "--no-optional-locks", ...args];
  const { status, stdout, stderr, error } = spawnSync("git", all, { cwd, input, encoding: "utf8", maxBuffer: 1 << 28 });
  if (status === 0) return stdout;
  throw new Error(stderr?.trim().split("\n").at(-1) || error?.message || `git ${args[0]} failed`);
}
