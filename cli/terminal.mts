// Everything that the command line prints goes through here, so that no file name, source or reply can move the
// cursor, retitle the window or pose as another line.
import { once } from "node:events";
import { createInterface } from "node:readline/promises";
import type { Progress } from "../pkg/catena";
import { harmless, harmlessJson } from "../plugin/core/harmless";

export function printLines(lines: string[]): void {
  clearProgress();
  process.stdout.write(lines.map((line) => `${harmless(line)}\n`).join(""));
}

export function printJson(values: unknown[]): void {
  clearProgress();
  process.stdout.write(values.map((value) => `${harmlessJson(value)}\n`).join(""));
}

export function note(line: string): void {
  clearProgress();
  process.stderr.write(`${harmless(line)}\n`);
}

const warned = new Set<string>();

export function warnOnce(line: string): void {
  if (!warned.has(line)) note(line);
  warned.add(line);
}

let shown = "";

/** One line that is redrawn on a terminal. A log gets a line for each call of the model, and none for quick steps. */
export function showProgress({ step, path, message, done, total }: Progress): void {
  const count = total > 1 ? `[${Math.min(done + 1, total)}/${total}] ` : "";
  const line = harmless(`${count}${path ? `${path}: ` : ""}${message}`);
  if (line === shown || !(redraws() || ["transcribe", "plan", "write", "overview"].includes(step))) return;
  // With wrapping off, the terminal cuts the line itself, however wide its characters are.
  process.stderr.write(redraws() ? `\r\x1b[2K\x1b[?7l${line}\x1b[?7h` : `${line}\n`);
  shown = line;
}

/** Prints a text on a terminal while it grows. A log or a pipe gets only the finished one. */
export class GrowingText {
  private printed: string[] = [];
  private pending = Promise.resolve();

  constructor(private readonly isWanted: boolean) {}

  grow(lines: Promise<string[]>): void {
    this.pending = this.pending.then(async () => {
      const all = await lines;
      if (this.isWanted && process.stdout.isTTY) printLines(this.take(all));
    });
  }

  /** What is left to print of the finished text. */
  async rest(all: string[]): Promise<string[]> {
    await this.pending;
    return this.take(all);
  }

  private take(all: string[]): string[] {
    const { printed } = this;
    this.printed = all;
    const continues = printed.every((line, at) => line === all[at]);
    return continues ? all.slice(printed.length) : ["In place of the above:", "", ...all];
  }
}

export function isInteractive(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY;
}

/** Asks a person whether to go on. Without a terminal, nobody has agreed. */
export async function confirm(proposal: string): Promise<boolean> {
  if (!isInteractive()) return false;
  note(proposal);
  return /^y(es)?$/i.test(await answerTo("Go ahead? [y/N] "));
}

/** The line that a person types. It is empty if they close the input or press Ctrl-C. */
export async function answerTo(question: string): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = once(terminal, "close").then(() => "");
  const answer = await Promise.race([terminal.question(question).catch(() => ""), closed]);
  terminal.close();
  return answer.trim();
}

function clearProgress(): void {
  if (shown && redraws()) process.stderr.write("\r\x1b[2K");
  shown = "";
}

function redraws(): boolean {
  return process.stderr.isTTY && process.env.TERM !== "dumb";
}
