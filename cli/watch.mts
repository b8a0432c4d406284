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
    const isSource = await sourceTest(context, request.paths ?? []);
    if (round === 0) note("Watching for new and changed sources. Ctrl-C stops.");
    await untilDue(context, before, isSource, settle, retries ? Date.now() + RETRY_MILLISECONDS : Infinity);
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

/** What was named, or else the source folder and the notes elsewhere that were compiled. */
async function sourceTest({ call }: Context, named: string[]): Promise<(path: string) => boolean> {
  const { raw, wiki } = await call("places", {});
  const elsewhere = new Set(named.length > 0 ? [] : (await call("status", {})).sources.map(({ path }) => path));
  const within = (path: string, place: string): boolean => `${path}/`.startsWith(`${place}/`);
  const places = named.length > 0 ? named : [raw];
  return (path) =>
    elsewhere.has(path) || places.some((place) => (place === "" ? !within(path, wiki) : within(path, place)));
}

async function untilDue(
  context: Context,
  before: Listing,
  isSource: (path: string) => boolean,
  settle: number,
  retryAt: number,
): Promise<void> {
  const { signal } = context;
  const state = (files: Listing): string => JSON.stringify([...files].filter(([path]) => isSource(path)));
  let [last, due] = [state(before), retryAt];
  while (!signal.aborted) {
    const started = Date.now();
    const now = state(listing(context));
    if (now !== last) [last, due] = [now, started + settle];
    else if (started >= due) return;
    // However large the vault, listing it takes a fiftieth of the time at most.
    await sleep(Math.max(500, (Date.now() - started) * 50), undefined, { signal }).catch(() => undefined);
  }
}

function listing({ vault }: Context): Listing {
  return new Map(vault.list().map(({ path, size, modified }) => [path, `${size} ${modified}`]));
}
