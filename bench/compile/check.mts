// What the core's evidence check stops, sends on to a model and lets pass. Its thresholds were tuned on one half of the
// data, and this reports the other. `CATENA_PART=tuning` shows the first.
import { type Row, dataSet, openCore } from "../suite.mts";
import { type Group, type Kind, translated, wice } from "./check-cases.mts";

const CHANGES: Kind[] = ["figure", "unit", "name"];
const SWAPS: Kind[] = ["figure from the same source", "name from the same source"];

export async function run(): Promise<Row[]> {
  const part = process.env.CATENA_PART === "tuning" ? "tuning" : "reporting";
  const [claims, translations] = [dataSet("wice"), dataSet("xquad")];
  if (!claims) return [];
  const groups: Group[] = wice(claims, part);
  if (translations) groups.push(...["de", "es", "zh"].flatMap((code) => translated(translations, code, part)));

  const core = await openCore(new Map());
  const results: { kind: Kind | undefined; verdict: string }[] = [];
  for (const { request, kinds } of groups) {
    const checked = await core.call("check_claims", request);
    results.push(...checked.map(({ verdict }, at) => ({ kind: kinds[at], verdict })));
  }
  const row = (
    measure: string,
    kinds: Kind[],
    verdicts: string[],
    limit?: { least: number } | { most: number },
  ): Row => {
    const all = results.filter(({ kind }) => kind && kinds.includes(kind));
    const count = all.filter(({ verdict }) => verdicts.includes(verdict)).length;
    const percent = (100 * count) / all.length;
    const value = `${percent.toFixed(1)}% (${count} of ${all.length})`;
    if (!limit) return { measure, value };
    return "least" in limit
      ? { measure, value, target: `at least ${limit.least}%`, met: percent >= limit.least }
      : { measure, value, target: `at most ${limit.most}%`, met: percent <= limit.most };
  };
  const caught = ["rejected", "unsure"];
  return [
    row("Changed figures, units and names stopped or sent on", CHANGES, caught, { least: 95 }),
    ...[...CHANGES, ...SWAPS].map((kind) => row(`  ${kind}`, [kind], caught)),
    row("True sentences rejected", ["true"], ["rejected"], { most: 2 }),
    row("True sentences sent on", ["true"], ["unsure"], { most: 25 }),
    row("Partly true and false sentences stopped or sent on", ["partly true", "false"], caught),
    ...(translations ? [row("True sentences from another language rejected", ["translated"], ["rejected"])] : []),
  ];
}
