// All model-free rules against a cold index build of the same vault, and how their time grows with it.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { filesOf, isolated, median, openCore, type Row } from "../suite.mts";
import type { Trial } from "./trial.mts";
import { plainWiki, sources } from "./wiki.mts";

const RUNS = 3;
const SIZES = [1000, 10_000];

export async function run(): Promise<Row[]> {
  const folder = mkdtempSync(join(tmpdir(), "catena-bench-"));
  try {
    const foreign = await measure(folder, "Another tool's wiki", (count) => Promise.resolve([...plainWiki(count)]));
    return [...foreign, ...(await measure(folder, "A compiled wiki", compiled))];
  } finally {
    rmSync(folder, { recursive: true });
  }
}

async function measure(
  folder: string,
  name: string,
  make: (count: number) => Promise<[string, string][]>,
): Promise<Row[]> {
  const trials: Trial[] = [];
  for (const count of SIZES) {
    const file = join(folder, "vault.json");
    writeFileSync(file, JSON.stringify(await make(count)));
    const runs = Array.from({ length: RUNS }, () => isolated<Trial>(new URL("trial.mts", import.meta.url), file));
    const middle = (field: keyof Trial): number => median(runs.map((trial) => trial[field]));
    trials.push({
      index: middle("index"),
      lint: middle("lint"),
      pages: middle("pages"),
      findings: middle("findings"),
      errors: middle("errors"),
    });
  }
  const [small, large] = trials as [Trial, Trial];
  const ms = (time: number): string => `${Math.round(time)} ms`;
  return [
    { measure: name, value: `${large.pages} pages, ${large.findings} findings, ${large.errors} errors` },
    {
      measure: "  Lint, against a cold index build",
      value: `${ms(large.lint)} against ${ms(large.index)} (${(large.lint / large.index).toFixed(2)}×)`,
      target: "2× at most",
      met: large.lint <= 2 * large.index,
    },
    {
      measure: `  Lint, ${small.pages} to ${large.pages} pages`,
      value: `${ms(small.lint)} to ${ms(large.lint)} (${(large.lint / small.lint).toFixed(1)}×)`,
      target: "12× at most",
      met: large.lint <= 12 * small.lint,
    },
  ];
}

async function compiled(count: number): Promise<[string, string][]> {
  const files = filesOf(sources(count));
  let clock = 1;
  const { call } = await openCore(files, new Map(), {
    write(path, _expected, bytes) {
      if (bytes) files.set(path, { bytes: Uint8Array.from(bytes), modified: ++clock });
      else files.delete(path);
      return Promise.resolve(true);
    },
  });
  await call("configure", { model: { provider: "builtin" } });
  await call("compile", {});
  return Array.from(files, ([path, { bytes }]) => [path, Buffer.from(bytes).toString()]);
}
