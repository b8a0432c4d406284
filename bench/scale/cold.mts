// What each command costs in a new process that finds its cache, against a search of the same vault.
import * as fs from "node:fs";
import { join } from "node:path";
import { median, type Row } from "../suite.mts";
import { catena, material, mb, times, type Cost, type Vault } from "./vaults.mts";

const ROUNDS = 3;
/** Two of the groups in which `builtin` commits. */
const BATCH = 50;
const QUESTION = "How does obesity affect insulin resistance?";
const BUILTIN = ["--model", "builtin"];
/** The most that each may take, in searches. */
const TARGETS = { status: 1.5, ask: 1.5, "compile one": 1.5, undo: 1.5, "lint after one edit": 2 };

export async function run(): Promise<Row[]> {
  const { vaults = [], spare = [] } = (await material()) ?? {};
  const rows: Row[] = [];
  for (const vault of vaults) {
    const rounds = [];
    // The first round fills the cache.
    for (let number = 0; number <= ROUNDS; number++) rounds.push(await round(vault, spare[number] ?? ["", ""]));
    const measured = rounds.slice(1);
    const seconds = (name: string): number => median(measured.map((costs) => costs[name]?.seconds ?? NaN));
    rows.push({ measure: `${vault.size} sources: search`, value: `${seconds("search").toFixed(2)} s of CPU` });
    for (const [name, most] of Object.entries(TARGETS)) {
      const ratio = seconds(name) / seconds("search");
      const value = `${seconds(name).toFixed(2)} s (${times(ratio)})`;
      rows.push({ measure: `  ${name}`, value, target: `${most}× at most`, met: ratio <= most });
    }
    const peak = Math.max(...rounds.flatMap((costs) => Object.values(costs).map(({ peakBytes }) => peakBytes)));
    rows.push({ measure: "  Peak of any of them", value: mb(peak), target: "500 MB", met: peak <= 500e6 });
  }
  const largest = vaults.at(-1);
  return largest ? [...rows, await batch(largest, spare.slice(0, BATCH))] : rows;
}

async function batch({ root, size }: Vault, notes: [string, string][]): Promise<Row> {
  for (const [name, note] of notes) fs.writeFileSync(join(root, "raw", name), note);
  const { seconds, peakBytes } = await catena(root, "compile", ...BUILTIN);
  await catena(root, "undo");
  for (const [name] of notes) fs.rmSync(join(root, "raw", name));
  return {
    measure: `A batch of ${notes.length} beside ${size}`,
    value: `${seconds.toFixed(1)} s, ${mb(peakBytes)}`,
    target: "500 MB",
    met: peakBytes <= 500e6,
  };
}

/** It leaves the pages and the sources as they were. */
async function round({ root }: Vault, [name, note]: [string, string]): Promise<Record<string, Cost>> {
  const costs: Record<string, Cost> = {};
  costs.search = await catena(root, "search", QUESTION);
  costs.status = await catena(root, "status");
  costs.ask = await catena(root, "ask", QUESTION, ...BUILTIN);

  fs.writeFileSync(join(root, "raw", name), note);
  costs["compile one"] = await catena(root, "compile", `raw/${name}`, ...BUILTIN);
  costs.undo = await catena(root, "undo");
  fs.rmSync(join(root, "raw", name));

  const folder = join(root, "wiki", "concepts");
  const page = join(folder, fs.readdirSync(folder).sort()[0] ?? "");
  const text = fs.readFileSync(page, "utf8");
  fs.writeFileSync(page, text.replace("\n---\n", "\n---\nA remark of my own.\n\n"));
  costs["lint after one edit"] = await catena(root, "lint");
  fs.writeFileSync(page, text);
  return costs;
}
