// How the time and the memory of exports grow with the wiki.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Row } from "../suite.mts";
import { bytesUnder, catena, material, mb, times } from "./vaults.mts";

/** What counts as linear: the time for each byte of the wiki, at the largest size against the one before. */
const MOST_GROWTH = 1.25;

export async function run(): Promise<Row[]> {
  const { vaults = [] } = (await material()) ?? {};
  const rows: Row[] = [];
  for (const format of vaults.length > 0 ? ["site", "okf", "github-wiki", "training", "graphml"] : []) {
    const costs = [];
    for (const { root } of vaults) {
      const folder = mkdtempSync(join(tmpdir(), "catena-bench-"));
      const cost = await catena(root, "export", format, `${folder}/`).finally(() =>
        rmSync(folder, { recursive: true }),
      );
      costs.push({ ...cost, perByte: cost.seconds / bytesUnder(join(root, "wiki")) });
    }
    const growth = (costs.at(-1)?.perByte ?? NaN) / (costs.at(-2)?.perByte ?? NaN);
    rows.push(
      {
        measure: `${format}, at ${vaults.map(({ size }) => size).join(", ")} sources`,
        value: `${costs.map(({ seconds }) => seconds.toFixed(1)).join(", ")} s of CPU (${times(growth)} a byte)`,
        target: `${MOST_GROWTH}× at most`,
        met: growth <= MOST_GROWTH,
      },
      {
        measure: "  Peak",
        value: costs.map(({ peakBytes }) => mb(peakBytes)).join(", "),
        target: "500 MB",
        met: costs.every(({ peakBytes }) => peakBytes <= 500e6),
      },
    );
  }
  return rows;
}
