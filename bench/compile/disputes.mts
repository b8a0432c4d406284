// Whether a model opens a dispute where RAMDocs says that two documents conflict, and only there. Each case compiles
// two documents into an empty wiki, with no titles or dates to help. It needs a model:
//   CATENA_MODEL=provider:name [CATENA_BASE_URL=…] [CATENA_CASES_AT_ONCE=1] npm run bench compile-disputes
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { patientFetch } from "../../cli/fetch.mts";
import { keyFor } from "../../cli/models.mts";
import type { ModelChoice, Provider } from "../../pkg/catena";
import { complete } from "../../plugin/model";
import { type Row, dataSet } from "../suite.mts";
import { compilingVault } from "./vault.mts";

const CASES = { conflict: 18, agreement: 9, namesake: 9 };

interface Document {
  text: string;
  type: "correct" | "misinfo" | "noise";
  answer: string;
}

interface Case {
  kind: keyof typeof CASES;
  line: number;
  pair: [Document, Document];
}

export async function run(): Promise<Row[]> {
  const [provider, ...name] = process.env.CATENA_MODEL?.split(":") ?? [];
  const folder = dataSet("ramdocs");
  if (!provider) console.log("Skipped: set CATENA_MODEL to the model to measure.");
  if (!provider || !folder) return [];
  const model: ModelChoice = {
    provider: provider as Provider,
    name: name.join(":"),
    base_url: process.env.CATENA_BASE_URL,
  };

  const waiting = cases(readFileSync(join(folder, "RAMDocs_test.jsonl"), "utf8"));
  const wrong: Record<Case["kind"], number[]> = { conflict: [], agreement: [], namesake: [] };
  const worker = async (): Promise<void> => {
    for (let next = waiting.shift(); next; next = waiting.shift()) {
      if ((await isDisputed(next, model)) !== (next.kind === "conflict")) wrong[next.kind].push(next.line);
    }
  };
  await Promise.all(Array.from({ length: Number(process.env.CATENA_CASES_AT_ONCE ?? 1) }, worker));
  const row = (measure: string, kind: Case["kind"]): Row => ({
    measure,
    value: `${wrong[kind].length} of ${CASES[kind]} (lines ${wrong[kind].sort((one, other) => one - other).join(", ") || "none"})`,
  });
  return [
    row("Missed disputes", "conflict"),
    row("False disputes between documents that agree", "agreement"),
    row("False disputes between things that share a name", "namesake"),
  ];
}

/** One case from each line in the file's order, of the first kind that it offers and that is not yet full. */
function cases(lines: string): Case[] {
  const found: Case[] = [];
  for (const [at, line] of lines.trim().split("\n").entries()) {
    const { documents } = JSON.parse(line) as { documents: Document[] };
    const telling = documents.filter(({ text, answer }) => holds(text, answer));
    const pairs = telling.flatMap((one) =>
      telling
        .filter((other) => one.type === "correct" && other.text !== one.text)
        .map((other): Case["pair"] => [one, other]),
    );
    const fits: Record<Case["kind"], (pair: Case["pair"]) => boolean> = {
      // The data does not say which entity a false document is about, so it has to be an altered copy of the true one.
      conflict: ([one, other]) =>
        other.type === "misinfo" && overlap(one.text, other.text) > 0.5 && !holds(other.text, one.answer),
      agreement: ([one, other]) => other.type === "correct" && one.answer === other.answer,
      namesake: ([one, other]) =>
        other.type === "correct" && !holds(other.text, one.answer) && !holds(one.text, other.answer),
    };
    for (const kind of ["conflict", "namesake", "agreement"] as const) {
      const pair = pairs.find(fits[kind]);
      if (!pair || found.filter((known) => known.kind === kind).length === CASES[kind]) continue;
      found.push({ kind, line: at + 1, pair: at % 2 ? [pair[1], pair[0]] : pair });
      break;
    }
  }
  return found;
}

function holds(text: string, answer: string): boolean {
  return text.toLowerCase().includes(answer.toLowerCase());
}

function overlap(one: string, other: string): number {
  const [ours, theirs] = [new Set(one.split(/\W+/)), new Set(other.split(/\W+/))];
  return [...ours].filter((word) => theirs.has(word)).length / new Set([...ours, ...theirs]).size;
}

/** In a conflict, only a dispute that quotes both answers counts; elsewhere any does. */
async function isDisputed({ kind, line, pair }: Case, model: ModelChoice): Promise<boolean> {
  const connection = { key: keyFor(model.provider), fetch: patientFetch };
  const vault = await compilingVault(model, (request) => complete(request, connection));
  await vault.call("init", {});
  for (const [at, { text }] of pair.entries()) {
    vault.add(`raw/Document ${at + 1}.txt`, text);
    const report = await vault.call("compile", {});
    if (report.error) throw new Error(report.error.message);
    // A removed overview is not written again, which saves a call that has no bearing here.
    vault.files.delete("wiki/overview.md");
  }
  const { disputes, pages } = await vault.call("status", {});
  console.error(
    `line ${line}, ${kind}: ${pages} pages; ${disputes.map(({ topic }) => topic).join("; ") || "no dispute"}`,
  );
  const quotes = disputes.map(({ sides }) =>
    sides.flatMap(({ evidence }) => evidence.map(({ quote }) => quote)).join(" "),
  );
  return quotes.some((text) => kind !== "conflict" || pair.every(({ answer }) => holds(text, answer)));
}
