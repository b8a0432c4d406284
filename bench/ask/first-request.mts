// What the first request of a question holds and costs, over a wiki that `builtin` compiled. No model answers: a
// question takes one call if that request holds its answer.
import type { ModelReply, ModelRequest } from "../../pkg/catena";
import { compilingVault } from "../compile/vault.mts";
import { dataSet, median, milliseconds, type Row } from "../suite.mts";
import { hotpotqa, xquad, type Examination } from "./data.mts";

const MAX_CHARACTERS = 24_000;
const QUESTIONS = 100;
const SINGLE_FACT_TARGET = 0.95;

export async function run(): Promise<Row[]> {
  const [languages, hops] = ["xquad", "hotpotqa"].map(dataSet);
  return [
    ...(languages ? await measure("XQuAD en", xquad(languages, "en"), SINGLE_FACT_TARGET) : []),
    ...(hops ? await measure("HotpotQA", hotpotqa(hops)) : []),
  ];
}

async function measure(name: string, { sources, questions }: Examination, target?: number): Promise<Row[]> {
  const requests: ModelRequest[] = [];
  const complete = (request: ModelRequest): Promise<ModelReply> => {
    requests.push(request);
    return Promise.resolve({ text: "NOT FOUND", cut_off: false, input_tokens: 0, output_tokens: 0 });
  };
  const { call } = await compilingVault({ provider: "builtin" }, complete, sources);
  await call("compile", {});
  await call("configure", { model: { provider: "compatible", name: "silent", context: 200_000 } });

  const sample = questions.filter((_, at) => at % Math.ceil(questions.length / QUESTIONS) === 0);
  const times: number[] = [];
  let held = 0;
  for (const { question, answers, evidence } of sample) {
    times.push(await milliseconds(() => call("ask", { question })));
    const material = requests.at(-1)?.prompt.split(question)[0] ?? "";
    const isShown = (words: string): boolean => material.includes(words);
    if (evidence.length > 0 ? evidence.every(isShown) : answers.some(isShown)) held += 1;
  }
  const size = ({ system, prompt, tools }: ModelRequest): number => (system + prompt + JSON.stringify(tools)).length;
  const largest = Math.max(...requests.map(size));
  const share = held / sample.length;
  return [
    {
      measure: `${name}, the largest first request of ${sample.length}`,
      value: `${largest.toLocaleString("en")} characters; ${median(times).toFixed(0)} ms a question`,
      target: MAX_CHARACTERS.toLocaleString("en"),
      met: largest <= MAX_CHARACTERS && requests.length === sample.length,
    },
    {
      measure: `${name}, first requests that hold what is needed`,
      value: share.toFixed(2),
      ...(target && { target: String(target), met: share >= target }),
    },
  ];
}
