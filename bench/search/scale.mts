// How time and memory grow from 10,000 to 100,000 seeded notes.
import type { Row } from "../suite.mts";
import { mb, medians, ms, trial } from "./speed.mts";
import type { Trial } from "./trial.mts";

export function run(): Promise<Row[]> {
  const { small, large } = medians(3, {
    small: () => trial("catena", "10000"),
    large: () => trial("catena", "100000"),
  });
  const growth = (measure: string, field: keyof Trial, unit: (value: number) => string): Row => ({
    measure: `${measure}, 10,000 to 100,000 notes`,
    value: `${unit(small[field])} to ${unit(large[field])} (${(large[field] / small[field]).toFixed(1)}×)`,
    target: "12× at most",
    met: large[field] <= 12 * small[field],
  });
  return Promise.resolve([
    growth("Cold build", "build", ms),
    growth("Memory", "bytes", mb),
    growth("Query", "query", ms),
    growth("One note changed", "change", ms),
    {
      measure: "Memory at 10,000 notes",
      value: mb(small.bytes + small.empty),
      target: "150 MB",
      met: small.bytes + small.empty < 150e6,
    },
  ]);
}
