// The scripted model of tests/scripted-model, for the loopback server. It proves the pipeline, and nothing about the
// quality of pages.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readFileSync, readdirSync, renameSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";

interface Call {
  task?: string;
  input?: { passages?: { number: number; text: string }[] };
  system: string;
  prompt: string;
}

const root = fileURLToPath(new URL("../..", import.meta.url));
const at = (...parts: string[]): string => resolve(root, ...parts);

let program: string | undefined;

/** Builds the model, unless these very sources were built before. */
function buildProgram(): string {
  const sources = readdirSync(at("tests/scripted-model")).map((name) => readFileSync(at("tests/scripted-model", name)));
  const extension = process.platform === "win32" ? ".exe" : "";
  const kept = at(
    ".cache",
    "scripted-model",
    createHash("sha256").update(Buffer.concat(sources)).digest("hex") + extension,
  );
  if (existsSync(kept)) return kept;
  // A folder of its own, so that it need not wait for the Rust tests to compile.
  const target = resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "scripted-model");
  const build = ["build", "--locked", "--quiet", "--package", "scripted-model", "--target-dir", target];
  execFileSync("cargo", build, { cwd: root });
  mkdirSync(dirname(kept), { recursive: true });
  // Test files run side by side, and none may find half a program.
  copyFileSync(resolve(target, "debug", `scripted-model${extension}`), `${kept}.${process.pid}`);
  renameSync(`${kept}.${process.pid}`, kept);
  return kept;
}

/** The core sends it as one more line of the instructions, which every wire format has. */
export function takeScriptedInput(call: Call): void {
  call.system = call.system?.replace(/\nScripted input: ([^\n]*)/, (_, json: string) => {
    Object.assign(call, JSON.parse(json));
    return "";
  });
}

/** The text of each passage that a call shows, by its number. */
export function passagesOf(call: Call | string): Map<number, string> {
  if (typeof call !== "string" && call.input) {
    return new Map(call.input.passages?.map(({ number, text }) => [number, text]));
  }
  const found = (typeof call === "string" ? call : call.prompt).matchAll(/(?:^| )\[(\d+)\] (.+?)(?= \[\d+\] |$)/gm);
  return new Map([...found].map(([, number, text]) => [Number(number), text ?? ""]));
}

/** The reply to a call, as an object or a plain text that a test may still tamper with. */
export function scriptedReply(call: Call, subjects: string[]): object | string {
  const input = JSON.stringify({ task: call.task, input: call.input, subjects });
  return JSON.parse(execFileSync((program ??= buildProgram()), { input, encoding: "utf8", maxBuffer: Infinity }));
}

/** Adds Markdown to the end of one page of a writer's reply. Any other reply stays as it is. */
export function addToPage(reply: object | string, title: string, text: string): object | string {
  if (typeof reply !== "string") return reply;
  const pages = reply.split(/^(?==== )/m);
  return pages.map((page) => (page.startsWith(`=== ${title}\n`) ? `${page}\n\n${text}\n\n` : page)).join("");
}

/** Has a writer's reply set the passages with these words against each other, if the call shows them all. */
export function addDispute(
  call: Call,
  reply: object | string,
  title: string,
  question: string,
  words: string[],
): object | string {
  const passages = [...passagesOf(call)];
  const sides = words.flatMap((word) => passages.filter(([, text]) => text.includes(word)).slice(0, 1));
  if (sides.length < words.length) return reply;
  const lines = sides.map(([number, text]) => `> - ${text}[${number}]`);
  return addToPage(reply, title, [`> [!dispute] ${question}`, ...lines].join("\n"));
}

/** A reply as it is sent: a string as it is, anything else as JSON. */
export function textOf(reply: object | string): string {
  return typeof reply === "string" ? reply : JSON.stringify(reply);
}

/** For `startModelServer`. */
export function scriptedModel(subjects: string[]): (call: Call) => string {
  return (call) => textOf(scriptedReply(call, subjects));
}
