// The public data sets as documents and judged questions, and a seeded vault of any size.
import { readFileSync } from "node:fs";
import { join } from "node:path";

export interface Document {
  /** Its note is `${id}.md`. */
  id: string;
  title: string;
  text: string;
}

export interface Question {
  text: string;
  relevant: string[];
}

export interface Collection {
  documents: Document[];
  questions: Question[];
}

const read = (...path: string[]): string => readFileSync(join(...path), "utf8");
const lines = (...path: string[]): string[] =>
  read(...path)
    .trim()
    .split(/\r?\n/);

export function noteOf({ id, title, text }: Document): [string, string] {
  return [`${id}.md`, title ? `# ${title}\n\n${text}\n` : `${text}\n`];
}

export function scifact(folder: string, split: "train" | "test" = "test"): Collection {
  const records = (name: string): (Document & { _id: string })[] =>
    lines(folder, name).map((line) => JSON.parse(line) as Document & { _id: string });
  const judged = lines(folder, "qrels", `${split}.tsv`).map((line) => line.split("\t"));
  const questions = records("queries.jsonl").map(({ _id, text }) => ({
    text,
    relevant: judged.filter(([query]) => query === _id).map(([, document = ""]) => document),
  }));
  return {
    documents: records("corpus.jsonl").map(({ _id, title, text }) => ({ id: _id, title, text })),
    questions: questions.filter(({ relevant }) => relevant.length > 0),
  };
}

/** Paragraphs alone: the title of their article would be a hint that the baseline does not get. */
export function xquad(folder: string, language: string): Collection {
  type Articles = { data: { paragraphs: { context: string; qas: { question: string }[] }[] }[] };
  const paragraphs = (JSON.parse(read(folder, `xquad.${language}.json`)) as Articles).data.flatMap(
    (article) => article.paragraphs,
  );
  return {
    documents: paragraphs.map(({ context }, at) => ({ id: `p${at}`, title: "", text: context })),
    questions: paragraphs.flatMap(({ qas }, at) =>
      qas.map(({ question }) => ({ text: question, relevant: [`p${at}`] })),
    ),
  };
}

/** Plain passages with their titles, and no links between them. */
export function hotpotqa(folder: string): Collection {
  const passages = Object.entries(JSON.parse(read(folder, "hotpotqa_train_corpus.json")) as Record<string, string[]>);
  const documents = passages.map(([title, sentences], at) => ({ id: `p${at}`, title, text: sentences.join("") }));
  const asked = JSON.parse(read(folder, "hotpotqa_train.json")) as { question: string; supporting_facts: [string][] }[];
  const questions = asked.map(({ question, supporting_facts: facts }) => ({
    text: question,
    relevant: documents.filter(({ title }) => facts.some(([fact]) => fact === title)).map(({ id }) => id),
  }));
  return { documents, questions };
}

/** Notes of about 2.5 KB with properties, headings, tags and links. Words follow Zipf's law over a million forms. */
export function* seededVault(count: number): Generator<[string, string]> {
  let seed = 1;
  const random = (): number => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  const common = "the of and to in is that for with was as by on are from".split(" ");
  const syllables = "ka ren to mil sa dor ve lin pu tar no bes ri gon fa shel".split(" ");
  const spell = (rank: number): string =>
    common[rank] ?? Array.from(rank.toString(16), (digit) => syllables[parseInt(digit, 16)]).join("");
  const word = (): string => spell(Math.floor(1e6 ** (random() ** 1.3)) - 1);
  const title = (at: number): string => `${spell(300 + (at % 997))} ${spell(2000 + Math.floor(at / 997))}`;
  const link = (): string => `[[${title(Math.floor(random() * count))}]]`;
  const sentence = (): string => `${Array.from({ length: 14 }, word).join(" ")}${random() < 0.3 ? ` ${link()}` : ""}.`;
  const section = (): string => `## ${word()} ${word()}\n\n${Array.from({ length: 8 }, sentence).join(" ")}\n`;
  for (let at = 0; at < count; at++) {
    const properties = `---\ntype: concept\ntags: [${spell(20 + (at % 50))}]\ndescription: ${word()} ${word()}\n---\n`;
    yield [`folder ${at % 40}/${title(at)}.md`, properties + [section(), section(), section()].join("\n")];
  }
}
