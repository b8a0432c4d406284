// Runs the built command line on a temporary vault.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative, sep } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export const CLI = fileURLToPath(new URL("../../dist/catena.mjs", import.meta.url));
export const STATE = ".obsidian/plugins/catena-wiki";

/** Most runs last under a second, which is too short to repay checking the wasm that is not run, or optimising the rest. */
const SHORT_RUN = ["--wasm-tiering-budget=200000000", "--wasm-lazy-validation"];

interface RunOptions {
  env?: Record<string, string>;
  /** A command that ends by running the arguments it is given. */
  wrapper?: string[];
  nodeOptions?: string[];
  cwd?: string;
}

/** Starts the CLI without the keys and proxies of whoever runs the tests. */
export function startCli(args: string[], { env, wrapper = [], nodeOptions = [], cwd }: RunOptions = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !/_API_KEY$|_PROXY$|^ANTHROPIC_/i.test(name));
  const [command, ...rest] = [...wrapper, process.execPath, ...SHORT_RUN, ...nodeOptions, CLI, ...args];
  const child = spawn(command, rest, { cwd, env: { ...Object.fromEntries(inherited), ...env } });
  const done = Promise.all([once(child, "close"), text(child.stdout), text(child.stderr)]).then(
    ([[exit, signal], stdout, stderr]) => ({
      exit,
      signal,
      stdout,
      stderr,
      get json() {
        return JSON.parse(stdout);
      },
    }),
  );
  return { child, done };
}

/** A vault that is deleted when the test `t` ends. The test fails if a command failed and it never looked at the result. */
export function temporaryVault(t, files: Record<string, string | Uint8Array> = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "catena-")));
  const unseenFailures = new Set<string>();
  // This comes after the test's other hooks, which stop the programs that may still be writing to the vault.
  t.after(() =>
    t.after(() => {
      rmSync(root, { recursive: true, force: true });
      assert.deepEqual([...unseenFailures], []);
    }),
  );
  const start = (args: string[], options?: RunOptions) => {
    const { child, done } = startCli([...args, "--vault", root], options);
    const watched = done.then((result) => {
      if (!result.exit) return result;
      const failure = `catena ${args.join(" ")}: ${result.stderr}${result.stdout}`;
      unseenFailures.add(failure);
      return new Proxy(result, {
        get(_, name) {
          if (name in result) unseenFailures.delete(failure);
          return Reflect.get(result, name);
        },
      });
    });
    return { child, done: watched };
  };
  const vault = {
    root,
    start,
    run: (args: string[], options?: RunOptions) => start(args, options).done,
    read: (path: string) => readFileSync(join(root, path), "utf8"),
    write(path: string, content: string | Uint8Array) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), content);
    },
    /** The text of every file by its path, hidden ones included, but not those in `.obsidian`. */
    files(): Record<string, string> {
      const paths = readdirSync(root, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => relative(root, join(entry.parentPath ?? entry.path, entry.name)).replaceAll(sep, "/"))
        .filter((path) => !path.startsWith(".obsidian/"));
      return Object.fromEntries(paths.sort().map((path) => [path, vault.read(path)]));
    },
  };
  for (const [path, content] of Object.entries(files)) vault.write(path, content);
  return vault;
}
