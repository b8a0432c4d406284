// What a command declares, what it is given and what it returns. A command prints nothing itself.
import type { Host, Settings } from "../pkg/catena";
import type { Operation, Request, Result } from "../plugin/core/core";
import { CatenaError } from "../plugin/core/errors";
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
  /** A terminal shows the model's answer as it comes. */
  streams?: boolean;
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

export class Flags {
  constructor(private readonly values: Record<string, unknown>) {}

  has(name: string): boolean {
    return this.values[name] !== undefined;
  }

  text(name: string): string | undefined {
    const value = this.values[name] as string | undefined;
    if (value?.trim() === "") throw new CatenaError("usage", `--${name} is empty. Give it a value, or leave it out.`);
    return value;
  }

  /** A whole number from `least` up. */
  count(name: string, least = 0): number | undefined {
    return this.number(name, `a whole number, ${least} or more`, (text) => /^\d+$/.test(text) && Number(text) >= least);
  }

  amount(name: string): number | undefined {
    return this.number(name, "an amount such as 0.50", (text) => /^\d*\.?\d+$/.test(text));
  }

  private number(name: string, wanted: string, fits: (text: string) => boolean): number | undefined {
    const text = this.text(name);
    if (text === undefined) return undefined;
    if (fits(text) && Number(text) < 2 ** 32) return Number(text);
    throw new CatenaError("usage", `--${name} takes ${wanted}, not "${text}".`);
  }
}

export function exitCodeOf({ code }: { code: string }): number {
  return code === "usage" || code === "settings" ? 2 : 1;
}
