// The `catena` command: reads the arguments, runs one command over the wasm core, and prints what it returns.
import wasm from "catena:wasm";
import { existsSync } from "node:fs";
import { version } from "../package.json";
import type { Host } from "../pkg/catena";
import { loadCore } from "../plugin/core/core";
import { CatenaError } from "../plugin/core/errors";
import { readArguments } from "./arguments.mts";
import type { Command, Context, Outcome } from "./command.mts";
import { codeOf } from "./disk.mts";
import type { Flags } from "./flags.mts";
import { Repository, titleOf } from "./git.mts";
import { nodeHost } from "./host.mts";
import { failedOutcome } from "./outcomes.mts";
import { review } from "./review.mts";
import { savedSettings, withFlags } from "./settings.mts";
import { note, printJson, printLines, showProgress, warnOnce } from "./terminal.mts";
import { VaultFolder } from "./vault.mts";

const args = process.argv.slice(2);
const wantsJson = args.slice(0, args.includes("--") ? args.indexOf("--") : undefined).includes("--json");

for (const stream of [process.stdout, process.stderr]) {
  // A reader that has seen enough, such as `head`, is no failure.
  stream.on("error", (error) => codeOf(error) === "EPIPE" || (process.exitCode = 1));
}
// A wasm trap is thrown outside the operation's promise, which then never settles.
process.on("uncaughtException", (thrown) => {
  finish(failure(thrown));
  process.exit();
});
main().catch(failure).then(finish, console.error);

async function main(): Promise<Outcome> {
  const invocation = readArguments(args);
  if (invocation.kind === "version") return { json: [{ version }], lines: [`catena ${version}`] };
  if (invocation.kind === "run") return run(invocation.command, invocation.operands, invocation.flags);
  return { json: [{ help: invocation.lines.join("\n") }], lines: invocation.lines, exit: args.length > 0 ? 0 : 2 };
}

async function run(command: Command, operands: string[], flags: Flags): Promise<Outcome> {
  const vault = new VaultFolder(flags.text("vault") ?? ".", warnOnce);
  const cancellation = new AbortController();
  const host = hostFor(vault, command, cancellation);
  const repository = flags.has("commit") ? Repository.around(vault.root) : undefined;
  const core = await loadCore(wasm);
  const call: Context["call"] = (name, request, services) => {
    const operation = (served: Host): ReturnType<typeof core<typeof name>> => core(served, name, request);
    const served = { ...host, ...services };
    return repository ? repository.committing(served, operation, titleOf(call, name)) : operation(served);
  };
  const settings = await call(
    "configure",
    withFlags(await call("configure", savedSettings(vault)), flags, command.asks),
  );

  if (!command.writes && existsSync(vault.stateFolder)) {
    // Reading goes on beside a writer, and on a disk that cannot be written.
    await call("recover", {}).catch((error: CatenaError) => error.code === "busy" || warnOnce(error.message));
  }
  const pathOf = (typed: string): string => vault.pathOf(typed);
  const { signal } = cancellation;
  const dryRun = flags.has("dry-run");
  // An operation that failed may have left calls waiting for their turn, which would still be paid for.
  const outcome = await command
    .run({ call, signal, operands, flags, settings, dryRun, pathOf, vault })
    .finally(() => cancellation.abort());
  if (!repository?.failure || outcome.exit === 1) return outcome;
  const error = { code: repository.failure.code, message: repository.failure.message };
  return { ...outcome, json: outcome.json.map((value) => ({ ...(value as object), error })), exit: 1 };
}

function hostFor(vault: VaultFolder, { writes }: Command, cancellation: AbortController): Host {
  // A command that only reads can simply die.
  for (const signal of writes ? ["SIGINT", "SIGTERM"] : []) {
    process.on(signal, () => {
      if (cancellation.signal.aborted) process.exit(1);
      note("Stopping. Press Ctrl-C again to quit at once.");
      cancellation.abort();
    });
  }
  return nodeHost(vault, {
    signal: cancellation.signal,
    onRetry: note,
    progress: showProgress,
    review: (proposal) => review(proposal, cancellation),
  });
}

function failure(thrown: unknown): Outcome {
  const fault = `Catena Wiki failed (${String(thrown)}). Run it again, and report this if it fails again.`;
  return failedOutcome(thrown instanceof CatenaError ? thrown : new CatenaError("internal", fault));
}

function finish({ json, lines, exit = 0, error }: Outcome): void {
  if (wantsJson) printJson(json);
  else printLines(lines);
  if (error) note(`catena: ${error}`);
  process.exitCode = exit;
}
