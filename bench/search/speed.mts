// Time and memory on SciFact's 5,183 abstracts, beside the peers. Each figure is the median of cold processes.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { dataSet, isolated, median, type Row } from "../suite.mts";
import { scifact } from "./data.mts";
import { fts5 } from "./engines.mts";
import type { Trial } from "./trial.mts";

const ROUNDS = 5;

export const trial = (...args: string[]): Trial => isolated(new URL("trial.mts", import.meta.url), ...args);
export const ms = (time: number): string => `${time.toFixed(time < 1 ? 2 : time < 100 ? 1 : 0)} ms`;
export const mb = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;

/** Runs the trials in turn, so that a busy spell of the machine hits them all. */
export function medians<Name extends string>(
  rounds: number,
  trials: Record<Name, () => Partial<Trial>>,
): Record<Name, Required<Trial>> {
  const entries = Object.entries<() => Partial<Trial>>(trials);
  const runs = Array.from({ length: rounds }, () => entries.map(([, run]) => run()));
  const summary = (at: number): Required<Trial> => {
    const of = (field: keyof Trial): number => median(runs.map((round) => round[at]?.[field] ?? NaN));
    return { build: of("build"), bytes: of("bytes"), empty: of("empty"), query: of("query"), change: of("change") };
  };
  return Object.fromEntries(entries.map(([name], at) => [name, summary(at)])) as Record<Name, Required<Trial>>;
}

export function run(): Promise<Row[]> {
  const folder = dataSet("scifact");
  if (!folder) return Promise.resolve([]);
  const scratch = mkdtempSync(join(tmpdir(), "catena-bench-"));
  const cacheFile = join(scratch, "cache");
  const { ours, mini, flex, sqlite, saving, cached } = medians(ROUNDS, {
    ours: () => trial("catena", folder),
    mini: () => trial("MiniSearch", folder),
    flex: () => trial("FlexSearch", folder),
    sqlite: () => fts5(scifact(folder)),
    saving() {
      rmSync(cacheFile, { force: true });
      return trial("cache", folder, cacheFile);
    },
    cached: () => trial("cache", folder, cacheFile),
  });
  rmSync(scratch, { recursive: true });
  const beside = (field: keyof Trial, unit: (value: number) => string): string =>
    `${unit(ours[field])}, MiniSearch ${unit(mini[field])} (${(mini[field] / ours[field]).toFixed(1)}×), ` +
    `FlexSearch ${unit(flex[field])}${field === "bytes" ? "" : `, FTS5 ${unit(sqlite[field])}`}`;
  const share = (time: number): string => `${ms(time)}, ${((100 * time) / ours.build).toFixed(2)}% of a cold build`;
  return Promise.resolve([
    { measure: "Cold build", value: beside("build", ms), target: "4×", met: mini.build >= 4 * ours.build },
    { measure: "Memory", value: beside("bytes", mb), target: "3×", met: mini.bytes >= 3 * ours.bytes },
    { measure: "  besides, the empty core", value: mb(ours.empty) },
    {
      measure: "Query, top ten",
      value: beside("query", ms),
      target: "30×, and the fastest",
      met: mini.query >= 30 * ours.query && ours.query < Math.min(flex.query, sqlite.query),
    },
    { measure: "Cold build and saving", value: `${ms(saving.build)}, ${mb(saving.bytes)}` },
    {
      measure: "Start from the cache",
      value: `${share(cached.build)}, ${mb(cached.bytes)}`,
      target: "20%",
      met: cached.build <= ours.build / 5,
    },
    { measure: "One note changed", value: share(ours.change), target: "1%", met: ours.change < ours.build / 100 },
  ]);
}
