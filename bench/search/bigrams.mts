// Plain BM25 over character pairs: the baseline for Chinese, which none of the peers can split into words.
import type { Document } from "./data.mts";
import type { Searcher } from "./engines.mts";

const [K1, B] = [1.2, 0.75];

function tokensOf(text: string): string[] {
  const runs = text.toLowerCase().match(/\p{Script=Han}+|[a-z\d]+/gu) ?? [];
  const pairs = (run: string): string[] => Array.from({ length: run.length - 1 }, (_, at) => run.slice(at, at + 2));
  return runs.flatMap((run) => (/^\w/.test(run) || run.length === 1 ? [run] : pairs(run)));
}

export function bigramBm25(documents: Document[]): Searcher {
  const texts = documents.map(({ text }) => tokensOf(text));
  const average = texts.flat().length / texts.length;
  const counts = new Map<string, Map<number, number>>();
  texts.forEach((tokens, at) => {
    for (const token of tokens) {
      const uses = counts.get(token) ?? new Map<number, number>();
      counts.set(token, uses.set(at, (uses.get(at) ?? 0) + 1));
    }
  });
  return (query) => {
    const scores = new Map<number, number>();
    for (const uses of tokensOf(query).flatMap((token) => counts.get(token) ?? [])) {
      const rarity = Math.log(1 + (texts.length - uses.size + 0.5) / (uses.size + 0.5));
      for (const [at, count] of uses) {
        const length = 1 - B + (B * (texts[at]?.length ?? 0)) / average;
        scores.set(at, (scores.get(at) ?? 0) + (rarity * count) / (count + K1 * length));
      }
    }
    return [...scores].sort((left, right) => right[1] - left[1]).map(([at]) => documents[at]?.id ?? "");
  };
}
