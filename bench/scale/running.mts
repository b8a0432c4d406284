// What an operation costs in a core that keeps running, as the plugin's does, at 5,000 sources against 100.
import { isolated, type Row } from "../suite.mts";
import { material, times } from "./vaults.mts";

export async function run(): Promise<Row[]> {
  const { vaults = [], spare = [] } = (await material()) ?? {};
  const trial = new URL("running-trial.mts", import.meta.url);
  const notes = JSON.stringify(spare.slice(0, 12));
  const trials = vaults.map(({ root }) => isolated<Record<string, number>>(trial, root, notes));
  return Object.keys(trials[0] ?? {}).map((name) => {
    const all = trials.map((trial) => trial[name] ?? NaN);
    const ratio = (all.at(-1) ?? NaN) / (all[0] ?? NaN);
    return {
      measure: `${name}, at ${vaults.map(({ size }) => size).join(", ")} sources`,
      value: `${all.map((time) => time.toFixed(0)).join(", ")} ms (${times(ratio)})`,
      target: "1.5× at most",
      met: ratio <= 1.5,
    };
  });
}
