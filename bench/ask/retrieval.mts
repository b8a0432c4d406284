// What asking finds without a language model: five quotes a question, over a wiki that `builtin` compiled.
import type { Arm, Evaluation } from "../../pkg/catena";
import { compilingVault } from "../compile/vault.mts";
import { dataSet, type Row } from "../suite.mts";
import { hotpotqa, xquad, type Examination } from "./data.mts";

const XQUAD_TARGET = 0.9;

export async function run(): Promise<Row[]> {
  const rows: Row[] = [];
  const [languages, hops] = ["xquad", "hotpotqa"].map(dataSet);
  if (hops) {
    const { arms } = await examine(hotpotqa(hops), []);
    const found = (arm: Arm): number => arms.find((score) => score.arm === arm)?.evidence.value ?? NaN;
    rows.push({
      measure: "HotpotQA, every supporting sentence in five quotes",
      value: arms.map(({ arm }) => `${arm} ${found(arm).toFixed(2)}`).join(", "),
      target: "both ≥ raw",
      met: found("both") >= found("raw"),
    });
  }
  for (const language of languages ? ["en", "es", "de", "zh"] : []) {
    const { trials } = await examine(xquad(languages ?? "", language), ["both"]);
    // The data set's own characters, which is stricter than the evaluation's comparison of words.
    const held = trials.filter(({ answers, attempts }) => answers.some((answer) => attempts[0]?.text.includes(answer)));
    const share = held.length / trials.length;
    const abstained = trials.filter(({ attempts }) => attempts[0]?.abstained).length / trials.length;
    rows.push({
      measure: `XQuAD ${language}, the answer in five quotes`,
      value: `${share.toFixed(3)}, abstained ${abstained.toFixed(3)}`,
      target: String(XQUAD_TARGET),
      met: share >= XQUAD_TARGET,
    });
  }
  return rows;
}

async function examine({ sources, questions }: Examination, arms: Arm[]): Promise<Evaluation> {
  const { call } = await compilingVault({ provider: "builtin" }, undefined, sources);
  const { error } = await call("compile", {});
  if (error) throw new Error(error.message);
  const file = { name: "questions.json", bytes: [...Buffer.from(JSON.stringify(questions))] };
  return call("evaluate", { file, arms, dry_run: true });
}
