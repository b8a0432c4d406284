// Everything that the command line prints goes through here, so that no file name, source or reply can move the
// cursor, retitle the window or pose as another line.
import type { Progress } from "../pkg/catena";
import { Draft } from "../plugin/core/asking";
import type { HostOptions } from "./host.mts";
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
  if (isMidDraft) clearProgress();
  // With wrapping off, the terminal cuts the line itself, however wide its characters are.
  process.stderr.write(redraws() ? `\r\x1b[2K\x1b[?7l${line}\x1b[?7h` : `${line}\n`);
  shown = line;
}

/** The line that a draft is being written on has to be ended before anything else is said. */
let isMidDraft = false;

/** Shows an answer as it comes, dimmed, since it is not checked yet. A log or a pipe gets only the checked one. */
export function draftOnTerminal(): HostOptions {
  const draft = new Draft();
  return {
    progress: (progress) => (draft.follow(progress), showProgress(progress)),
    onRetry: (message) => (draft.restart(), note(message)),
    onText(delta) {
      const before = draft.text.length;
      draft.add(delta);
      const more = draft.text.slice(before);
      if (!more || !redraws()) return;
      if (!isMidDraft) clearProgress();
      isMidDraft = true;
      process.stderr.write(`\x1b[2m${more.split("\n").map(harmless).join("\n")}\x1b[22m`);
    },
  };
}

function clearProgress(): void {
  if (isMidDraft) process.stderr.write("\n\n");
  isMidDraft = false;
  if (shown && redraws()) process.stderr.write("\r\x1b[2K");
  shown = "";
}

function redraws(): boolean {
  return process.stderr.isTTY && process.env.TERM !== "dumb";
}
