// The public data sets as sources, and questions in the form that `catena eval` reads.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { EvalQuestion } from "../../pkg/catena";

export interface Examination {
  /** Each note's path and text. */
  sources: [string, string][];
  questions: Pick<EvalQuestion, "question" | "answers" | "evidence">[];
}

const read = <T,>(...path: string[]): T => JSON.parse(readFileSync(join(...path), "utf8")) as T;

/** A note for each paragraph, without its article's title. */
export function xquad(folder: string, language: string): Examination {
  type Paragraph = { context: string; qas: { question: string; answers: { text: string }[] }[] };
  const { data } = read<{ data: { paragraphs: Paragraph[] }[] }>(folder, `xquad.${language}.json`);
  const paragraphs = data.flatMap((article) => article.paragraphs);
  return {
    sources: paragraphs.map(({ context }, at) => [`raw/p${at}.md`, `${context}\n`]),
    questions: paragraphs
      .flatMap(({ qas }) => qas)
      .map(({ question, answers }) => ({ question, answers: answers.map(({ text }) => text), evidence: [] })),
  };
}

/** The first questions, with the passages that came with them: two that bear on each, and eight that distract. */
export function hotpotqa(folder: string, count = Infinity): Examination {
  type Asked = {
    question: string;
    answer: string;
    supporting_facts: [string, number][];
    context: [string, string[]][];
  };
  const asked = read<Asked[]>(folder, "hotpotqa_train.json").slice(0, count);
  const passages = new Map(asked.flatMap(({ context }) => context));
  return {
    sources: [...passages].map(([title, sentences], at) => [`raw/p${at}.md`, `# ${title}\n\n${sentences.join("")}\n`]),
    questions: asked.map(({ question, answer, supporting_facts: facts }) => ({
      question,
      answers: [answer],
      evidence: facts.flatMap(([title, number]) => passages.get(title)?.[number]?.trim() ?? []),
    })),
  };
}
