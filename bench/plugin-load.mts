// What the plugin adds to the app's start: evaluating main.js and running `onload`, under the stand-in for Obsidian.
import { statSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { ROOT, median, type Row } from "./suite.mts";

const STARTS = 7;
/** Imported by a variable, because the tests' code is not type-checked. */
const STAND_IN = "../tests/obsidian/index.mts";

interface StandIn {
  skip: string | false;
  openObsidian: (test: { after(close: () => Promise<void>): void }) => Promise<{ page: Page }>;
}

export async function run(): Promise<Row[]> {
  const { skip, openObsidian } = (await import(STAND_IN)) as StandIn;
  if (skip) {
    console.log(`Skipped: ${skip}`);
    return [];
  }
  const times: number[] = [];
  // A page of its own each time, so that no start finds the script compiled.
  for (let start = 0; start < STARTS; start++) {
    let close = (): Promise<void> => Promise.resolve();
    try {
      const { page } = await openObsidian({ after: (cleanUp) => (close = cleanUp) });
      times.push(await page.evaluate("standIn.loadMilliseconds"));
    } finally {
      await close();
    }
  }
  const [time, bytes] = [median(times), statSync(join(ROOT, "dist", "main.js")).size];
  return [
    {
      measure: `Evaluating main.js and onload, median of ${STARTS}`,
      value: `${time.toFixed(0)} ms`,
      target: "30 ms",
      met: time < 30,
    },
    { measure: "main.js", value: `${(bytes / 1e6).toFixed(2)} MB`, target: "4.5 MB", met: bytes <= 4.5e6 },
  ];
}
