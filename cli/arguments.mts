// Reads the command line, and writes the help from the same table.
import { parseArgs, type ParseArgsConfig } from "node:util";
import { CatenaError } from "../plugin/core/errors";
import type { Command, Options } from "./command.mts";
import { COMMANDS } from "./commands.mts";
import { Flags } from "./flags.mts";
import { table } from "./format.mts";
import { COMMIT_OPTION } from "./git.mts";

const COMMON: Options = {
  vault: { value: "DIR", help: "The vault's folder (default: the current one)" },
  json: { help: "Print the result as JSON" },
  help: { short: "h", help: "Show the help" },
};
const VERSION: Options = { version: { short: "V", help: "Show the version" } };
const DRY_RUN: Options = { "dry-run": { help: "Show what would change, and write nothing" } };

export type Invocation =
  | { kind: "help"; lines: string[] }
  | { kind: "version" }
  | { kind: "run"; command: Command; operands: string[]; flags: Flags };

export function readArguments(args: string[]): Invocation {
  // Options may come before the command's name, so finding it takes every command's options.
  const known = Object.values(COMMANDS).reduce((all, command) => ({ ...all, ...optionsOf(command) }), VERSION);
  const { values, positionals } = parseArgs({ args, options: forParser(known), strict: false });
  if (values.version) return { kind: "version" };
  const help = values.help || positionals[0] === "help";
  const name = positionals[positionals[0] === "help" ? 1 : 0];
  if (name === undefined) {
    if (help || args.length === 0) return { kind: "help", lines: overview() };
    throw new CatenaError("usage", 'Name a command. "catena --help" lists them.');
  }
  const command = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  if (!command) throw new CatenaError("usage", `There is no command "${name}". "catena --help" lists them.`);
  if (help) return { kind: "help", lines: helpFor(name, command) };

  const misuse = (fault: string): CatenaError => new CatenaError("usage", `${fault} See "catena ${name} --help".`);
  let parsed;
  try {
    parsed = parseArgs({ args, options: forParser(optionsOf(command)), allowPositionals: true });
  } catch (thrown) {
    throw misuse(`${(thrown as Error).message.split(/\.\s|\.$/)[0]}.`);
  }
  const operands = parsed.positionals.slice(1);
  const expected = command.operands?.split(" ") ?? [];
  const missing = expected.filter((operand) => !operand.startsWith("["))[operands.length];
  if (missing) throw misuse(`${name} needs ${missing}.`);
  if (operands.length > expected.length && !command.operands?.includes("…")) {
    throw misuse(`${name} does not take "${operands[expected.length]}".`);
  }
  return { kind: "run", command, operands, flags: new Flags(parsed.values) };
}

function optionsOf({ options, writes }: Command): Options {
  return { ...options, ...(writes && { ...DRY_RUN, ...COMMIT_OPTION }), ...COMMON };
}

/** An option that takes a list can also be given more than once. */
function forParser(options: Options): NonNullable<ParseArgsConfig["options"]> {
  return Object.fromEntries(
    Object.entries(options).map(([name, { value, short }]) => [
      name,
      { type: value ? "string" : "boolean", multiple: !!value?.endsWith(",…"), ...(short && { short }) },
    ]),
  );
}

function overview(): string[] {
  const commands = Object.entries(COMMANDS).map(([name, { operands = "", summary }]) => [
    `${name} ${operands}`,
    summary,
  ]);
  return [
    "Catena Wiki compiles a vault's sources into a linked wiki in which every sentence shows its source's words.",
    "",
    "Usage: catena COMMAND [OPTIONS]",
    "",
    ...table(commands, "  "),
    "",
    ...optionLines({ ...COMMON, ...VERSION }),
    "",
    '"catena COMMAND --help" shows the options of a command.',
    "Exit codes: 0 done, 1 something failed, 2 wrong usage or settings, 3 lint has findings.",
  ];
}

function helpFor(name: string, command: Command): string[] {
  const usage = ["Usage: catena", name, command.operands, "[OPTIONS]"].filter(Boolean).join(" ");
  return [usage, "", `${command.summary}.`, "", ...optionLines(optionsOf(command))];
}

function optionLines(options: Options): string[] {
  const rows = Object.entries(options).map(([name, { value = "", help }]) => [`--${name} ${value}`, help]);
  return table(rows, "  ");
}
