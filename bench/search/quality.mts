// Whether the right notes come first: SciFact, XQuAD and HotpotQA, with default settings.
import { dataSet, filesOf, openCore, type Bench, type Row } from "../suite.mts";
import { bigramBm25 } from "./bigrams.mts";
import { hotpotqa, noteOf, scifact, xquad, type Collection, type Question } from "./data.mts";
import { Embedder } from "./embedder.mts";
import { PEERS, fts5, searcherOf, type Searcher } from "./engines.mts";

export type Metric = (hits: string[], question: Question) => number;

/** What BM25 with Snowball stemming, and character bigrams for Chinese, scores on the same paragraphs. */
const XQUAD_BASELINES = { en: 0.93, es: 0.93, de: 0.9, zh: 0.94 };

export const ndcg: Metric = (hits, { relevant }) => {
  const gain = (gains: boolean[]): number =>
    gains.slice(0, 10).reduce((sum, hit, at) => sum + Number(hit) / Math.log2(at + 2), 0);
  return gain(hits.map((id) => relevant.includes(id))) / gain(relevant.map(() => true));
};
export const first: Metric = ([best = ""], { relevant }) => Number(relevant.includes(best));
export const allInFive: Metric = (hits, { relevant }) => Number(relevant.every((id) => hits.slice(0, 5).includes(id)));

export async function run(): Promise<Row[]> {
  const rows: Row[] = [];
  const [science, languages, hops] = ["scifact", "xquad", "hotpotqa"].map(dataSet);
  if (science) {
    const collection = scifact(science);
    rows.push(await compare("SciFact nDCG@10, by words", collection, ndcg, 0.69), ...(await hybrid(collection)));
  }
  for (const [language, baseline] of languages ? Object.entries(XQUAD_BASELINES) : []) {
    const collection = xquad(languages ?? "", language);
    const odd = collection.questions.filter(({ relevant }) => /[13579]$/.test(relevant.join()));
    const heldOut = await score(searcherOf(await indexed(collection)), odd, first);
    rows.push(await compare(`XQuAD ${language}, right paragraph first`, collection, first, baseline));
    rows.push({ measure: "  odd paragraphs, which no tuning saw", value: heldOut.toFixed(3) });
    if (language === "zh") {
      const plain = await score(bigramBm25(collection.documents), collection.questions, first);
      rows.push({ measure: "  plain BM25 over character pairs", value: plain.toFixed(3) });
    }
  }
  if (hops) {
    const collection = hotpotqa(hops);
    const heldOut = await score(searcherOf(await indexed(collection)), collection.questions.slice(50), allInFive);
    rows.push(await compare("HotpotQA, both passages in the top five", collection, allInFive, 0.85));
    rows.push({ measure: "  the last 50, which no tuning saw", value: heldOut.toFixed(3) });
  }
  return rows;
}

export async function indexed({ documents }: Collection, embedder?: Embedder): Promise<Bench> {
  const core = await openCore(filesOf(documents.map(noteOf)), undefined, embedder && { embed: embedder.embed });
  await core.call("index_notes", { watch: true });
  if (embedder) {
    await core.call("configure", { embedding: { provider: "compatible", name: "all-MiniLM-L6-v2" } });
    await core.call("embed", {});
  }
  return core;
}

export async function score(search: Searcher, questions: Question[], metric: Metric): Promise<number> {
  let sum = 0;
  for (const question of questions) sum += metric(await search(question.text), question);
  return sum / questions.length;
}

async function compare(measure: string, collection: Collection, metric: Metric, target: number): Promise<Row> {
  const { documents, questions } = collection;
  const ours = await score(searcherOf(await indexed(collection)), questions, metric);
  const figures = [ours.toFixed(4)];
  for (const [name, build] of Object.entries(PEERS)) {
    figures.push(`${name} ${(await score(build(documents), questions, metric)).toFixed(3)}`);
  }
  const { hits } = fts5(collection);
  figures.push(`FTS5 ${(await score(() => hits.shift() ?? [], questions, metric)).toFixed(3)}`);
  return { measure, value: figures.join(", "), target: String(target), met: ours >= target };
}

async function hybrid(collection: Collection): Promise<Row[]> {
  const embedder = Embedder.open();
  if (!embedder) return [];
  try {
    const ours = await score(searcherOf(await indexed(collection, embedder)), collection.questions, ndcg);
    return [
      { measure: "SciFact nDCG@10, hybrid with MiniLM", value: ours.toFixed(3), target: "0.72", met: ours >= 0.72 },
    ];
  } finally {
    embedder.close();
  }
}
