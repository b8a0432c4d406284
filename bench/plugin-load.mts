// What the plugin adds to the app's start: evaluating main.js and running `onload`, under the stand-in for Obsidian.
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { ROOT, median, type Row } from "./suite.mts";

const STARTS = 7;
const MAIN = ".obsidian/plugins/catena-wiki/main.js";
/** Imported by a variable, because the tests' code is not type-checked. */
const STAND_IN = "../tests/obsidian/index.mts";

interface StandIn {
  skip: string | false;
  openObsidian: (
    test: { after(close: () => Promise<void>): void },
    options: { files: Record<string, Uint8Array> },
  ) => Promise<{ page: Page }>;
}

export async function run(): Promise<Row[]> {
  const { skip, openObsidian } = (await import(STAND_IN)) as StandIn;
  if (skip) {
    console.log(`Skipped: ${skip}`);
    return [];
  }
  const baseline = process.env.CATENA_BASELINE;
  if (!baseline) console.log("To compare with release 040b3bd, set CATENA_BASELINE to its dist folder.");
  // A page of its own each time, so that no start finds the script compiled.
  const start = async (dist: string): Promise<number> => {
    let close = (): Promise<void> => Promise.resolve();
    try {
      const files = { [MAIN]: readFileSync(join(dist, "main.js")) };
      const { page } = await openObsidian({ after: (cleanUp) => (close = cleanUp) }, { files });
      return await page.evaluate("standIn.loadMilliseconds");
    } finally {
      await close();
    }
  };
  const [own, released]: [number[], number[]] = [[], []];
  for (let round = 0; round < STARTS; round++) {
    own.push(await start(join(ROOT, "dist")));
    if (baseline) released.push(await start(baseline));
  }
  const [time, bytes] = [median(own), statSync(join(ROOT, "dist", "main.js")).size];
  const ratio = time / median(released);
  const comparison = {
    measure: "  Against release 040b3bd",
    value: `${median(released).toFixed(0)} ms (${ratio.toFixed(2)}×)`,
    target: "1.5× at most",
    met: ratio <= 1.5,
  };
  return [
    { measure: `Evaluating main.js and onload, median of ${STARTS}`, value: `${time.toFixed(0)} ms` },
    ...(baseline ? [comparison] : []),
    { measure: "main.js", value: `${(bytes / 1e6).toFixed(2)} MB`, target: "4.5 MB", met: bytes <= 4.5e6 },
  ];
}
