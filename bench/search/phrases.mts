// Whether the hit for a phrase opens on a line that has it, for phrases drawn from real notes.
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { dataSet, filesOf, openCore, type Row } from "../suite.mts";

const PHRASES = 300;
/** Three plain words in a row, outside any link or tag. */
const PHRASE = /(?<= )\p{L}+ \p{L}+ \p{L}+(?= )/gu;

export async function run(): Promise<Row[]> {
  const notes = new Map<string, string>();
  for (const folder of ["finetuning", "wiki-21ideas"].flatMap((name) => dataSet(name) ?? [])) {
    const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".md"));
    for (const path of paths.sort().slice(0, 40))
      notes.set(`${notes.size}.md`, readFileSync(join(folder, path), "utf8"));
  }
  if (notes.size === 0) return [];
  const all = [...notes].flatMap(([path, text]) => {
    const prose = text.replace(/^---\n[^]*?\n---\n|<!--[^]*?-->/g, "").split("\n");
    const plain = prose.filter((line) => !/[[<]/.test(line));
    return plain.flatMap((line) => (line.match(PHRASE) ?? []).map((phrase) => ({ path, phrase })));
  });
  const sample = all.filter((_, at) => at % Math.floor(all.length / PHRASES) === 0).slice(0, PHRASES);

  const { call } = await openCore(filesOf(notes));
  const { results } = await call("search", { queries: sample.map(({ phrase }) => `"${phrase}"`), limit: notes.size });
  const words = (text: string): string => text.toLowerCase().replace(/\P{L}+/gu, " ");
  const missed = sample.filter(({ path, phrase }, at) => {
    const line = results[at]?.hits.find((hit) => hit.path === path)?.line ?? 0;
    return !words(notes.get(path)?.split("\n")[line - 1] ?? "").includes(words(phrase));
  });
  return [
    {
      measure: `Phrases of ${sample.length} whose hit opens elsewhere`,
      value: [missed.length, ...missed.slice(0, 5).map(({ phrase }) => `“${phrase}”`)].join(" "),
      target: "0",
      met: missed.length === 0,
    },
  ];
}
