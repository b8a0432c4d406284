// Compiles again whenever sources have changed and come to rest. It lists the vault instead of subscribing to events,
// which network disks, containers and sync clients do not deliver.
import { setTimeout as sleep } from "node:timers/promises";
import type { CompileRequest, CoreError, ErrorCode } from "../pkg/catena";
import { CatenaError } from "../plugin/core/errors";
import type { Context, Outcome } from "./command.mts";
import { failedOutcome, reportOutcome } from "./outcomes.mts";
import { note, printJson, printLines } from "./terminal.mts";

const SETTLE_SECONDS = 10;
const RETRY_MILLISECONDS = 60_000;
/** What the next round would only run into again, or pay for again. */
const FINAL: ErrorCode[] = ["usage", "settings", "auth", "credit", "budget", "unknown_model", "internal"];
/** What may pass without any file changing. */
const PASSING: ErrorCode[] = ["unreachable", "rate_limit", "busy", "conflict"];

/** The size and time of each file. */
type Listing = Map<string, string>;

export async function watch(context: Context, request: CompileRequest): Promise<Outcome> {
  const { flags, signal } = context;
  const clash = ["dry-run", "estimate", "review", "resume"].find((name) => flags.has(name));
  if (clash) throw new CatenaError("usage", `--watch does not go with --${clash}. Leave one of them out.`);
  const settle = (flags.count("settle") ?? SETTLE_SECONDS) * 1000;

  // Ctrl-C is how watching ends, whichever operation it interrupts.
  return rounds(context, request, settle).catch((thrown: unknown) => {
    if (signal.aborted) return { json: [], lines: [] };
    throw thrown;
  });
}

async function rounds(context: Context, request: CompileRequest, settle: number): Promise<Outcome> {
  const { signal } = context;
  for (let round = 0; !signal.aborted; round++) {
    // Listed first, so that a source that is saved during the compile starts another.
    const before = listing(context);
    const errors = await compileOnce(context, request);
    if (signal.aborted) break;
    const error = errors.find(({ code }) => FINAL.includes(code));
    if (error) return failedOutcome(error);
    const retries = errors.some(({ code }) => PASSING.includes(code));
    if (retries) note("Trying again in a minute.");

    if (round === 0) note("Watching for new and changed sources. Ctrl-C stops.");
    await untilDue(context, request.paths ?? [], before, settle, retries ? Date.now() + RETRY_MILLISECONDS : Infinity);
  }
  return { json: [], lines: [] };
}

/** Prints the round's report, unless it had nothing to do, and gives what failed. */
async function compileOnce({ call, flags }: Context, request: CompileRequest): Promise<CoreError[]> {
  try {
    const report = await call("compile", request);
    const errors = [report.error, ...report.sources.map(({ error }) => error)].filter((error) => !!error);
    if (report.changed.length + report.warnings.length + errors.length > 0) {
      const { json, lines, error } = reportOutcome(report, false);
      if (flags.has("json")) printJson(json);
      else printLines(lines);
      if (error) note(error);
    }
    return errors;
  } catch (thrown) {
    if (!(thrown instanceof CatenaError)) throw thrown;
    if (!FINAL.includes(thrown.code)) note(thrown.message);
    return [thrown];
  }
}

async function untilDue(
  context: Context,
  paths: string[],
  before: Listing,
  settle: number,
  retryAt: number,
): Promise<void> {
  const { call, signal } = context;
  const everything = (files: Listing): string => JSON.stringify([...files]);
  let [last, due] = [before, retryAt];
  while (!signal.aborted) {
    const started = Date.now();
    const now = listing(context);
    if (everything(now) !== everything(last)) {
      const sources = await call("source_files", { paths });
      if (sources.some((path) => now.get(path) !== last.get(path))) due = started + settle;
      last = now;
    }
    if (started >= due) return;
    // However large the vault, listing it takes a fiftieth of the time at most.
    await sleep(Math.max(500, (Date.now() - started) * 50), undefined, { signal }).catch(() => undefined);
  }
}

function listing({ vault }: Context): Listing {
  return new Map(vault.list().map(({ path, size, modified }) => [path, `${size} ${modified}`]));
}
