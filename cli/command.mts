// What a command declares, what it is given and what it returns. A command prints nothing itself.
import type { Host, Settings } from "../pkg/catena";
import type { Operation, Request, Result } from "../plugin/core/core";
import type { Flags } from "./flags.mts";
import type { VaultFolder } from "./vault.mts";

export interface Command {
  summary: string;
  /** As the help shows them, which also sets how many there may be: `PAGE ID`, `[ID]`, `PATH…`, `[PATH…]`. */
  operands?: string;
  options?: Options;
  /** It takes `--dry-run`, and the core recovers an interrupted operation for it. */
  writes?: boolean;
  /** It uses the model for questions, where the settings name one. */
  asks?: boolean;
  run(context: Context): Promise<Outcome>;
}

/** An option with a `value`, such as `DIR`, takes one. The others are switches. */
export type Options = Record<string, { value?: string; help: string; short?: string }>;

export interface Context {
  /** `services` replace those of the host, for this call alone. */
  call: <Name extends Operation>(name: Name, request: Request<Name>, services?: Partial<Host>) => Promise<Result<Name>>;
  /** Aborted by Ctrl-C, in a command that `writes`. */
  signal: AbortSignal;
  operands: string[];
  flags: Flags;
  settings: Required<Settings>;
  dryRun: boolean;
  /** The vault path of a file or folder as a person typed it. */
  pathOf: (typed: string) => string;
  vault: VaultFolder;
}

export interface Outcome {
  /** What `--json` prints, one value a line. */
  json: unknown[];
  /** What people read. Control characters in it are made harmless. */
  lines: string[];
  /** By default 0. */
  exit?: number;
  /** Said last, on stderr. */
  error?: string;
}

/** How an outcome ends whose report may hold an error. */
export function endingOf(error?: { code: string; message: string } | null): Pick<Outcome, "exit" | "error"> {
  return error ? { exit: exitCodeOf(error), error: error.message } : {};
}

function exitCodeOf({ code }: { code: string }): number {
  return code === "usage" || code === "settings" ? 2 : 1;
}
