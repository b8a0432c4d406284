// The values of a command's options. One that does not fit is a usage error that names the option.
import { readFileSync } from "node:fs";
import { CatenaError } from "../plugin/core/errors";

export class Flags {
  constructor(private readonly values: Record<string, unknown>) {}

  has(name: string): boolean {
    return this.values[name] !== undefined;
  }

  text(name: string): string | undefined {
    const given = this.values[name] as string | string[] | undefined;
    const value = Array.isArray(given) ? given.join(",") : given;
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

  /** Words apart by commas or spaces. */
  list(name: string): string[] {
    return (this.text(name) ?? "").split(/[\s,]+/).filter(Boolean);
  }

  oneOf<Word extends string>(name: string, words: Word[]): Word | undefined {
    const text = this.text(name);
    return text === undefined ? undefined : known(name, text, words);
  }

  someOf<Word extends string>(name: string, words: Word[]): Word[] {
    return (this.text(name)?.split(",") ?? []).map((text) => known(name, text, words));
  }

  file(name: string): { path: string; bytes: Buffer } | undefined {
    const path = this.text(name);
    try {
      return path === undefined ? undefined : { path, bytes: readFileSync(path) };
    } catch (thrown) {
      throw new CatenaError("usage", `The file of --${name} cannot be read (${(thrown as Error).message}).`);
    }
  }

  private number(name: string, wanted: string, fits: (text: string) => boolean): number | undefined {
    const text = this.text(name);
    if (text === undefined) return undefined;
    if (fits(text) && Number(text) < 2 ** 32) return Number(text);
    throw new CatenaError("usage", `--${name} takes ${wanted}, not "${text}".`);
  }
}

function known<Word extends string>(name: string, text: string, words: Word[]): Word {
  const word = words.find((candidate) => candidate === text.trim().toLowerCase());
  if (word) return word;
  throw new CatenaError("usage", `--${name} takes ${words.join(", ")}; not "${text}".`);
}
