// Sentences for the evidence check: WiCE's claims with the passages that people marked, and seeded corruptions of them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { CheckClaimsRequest } from "../../pkg/catena";

export type Kind =
  | "true"
  | "partly true"
  | "false"
  | "translated"
  | "figure"
  | "figure from the same source"
  | "unit"
  | "name"
  | "name from the same source";

/** One source, and the sentences that cite it. */
export interface Group {
  request: CheckClaimsRequest;
  kinds: Kind[];
}

interface Entry {
  label: "supported" | "partially_supported" | "not_supported";
  claim: string;
  evidence: string[];
  supporting_sentences: number[][];
  meta: { claim_title: string };
}

const KINDS = { supported: "true", partially_supported: "partly true", not_supported: "false" } as const;
const NUMBER_WORDS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
const FIGURE = new RegExp(String.raw`\b(?:\d+(?:[.,]\d+)*|${NUMBER_WORDS.join("|")})\b`, "g");
/** Capitalised words in a row, other than a sentence's first. */
const NAME = /(?<=[a-z,] )[A-Z][a-z]{2,}(?: [A-Z][a-z]{2,})*\b/g;
const UNITS: [RegExp, string][] = [
  [/(?<=\d )million\b/, "billion"],
  [/(?<=\d )billion\b/, "million"],
  [/(?<=\d[ -])year(?=s?\b)/, "month"],
  [/(?<=\d[ -])(?:month|day)(?=s?\b)/, "week"],
  [/(?<=\d[ -])hour(?=s?\b)/, "minute"],
  [/(?<=\d[ -])minute(?=s?\b)/, "hour"],
  [/(?<=\d )(?:miles|metres|meters)\b/, "km"],
  [/(?<=\d )(?:km|feet)\b/, "miles"],
  [/(?<=\d )acres\b/, "hectares"],
  [/\$(?=\d)/, "€"],
  [/[£€](?=\d)/, "¥"],
  [/(?<= )(?=\d+(?:\.\d+)?(?:%| percent| degrees))/, "-"],
];

/** The entries on even lines are for tuning, and those on odd lines for reporting. */
export function wice(folder: string, part: "tuning" | "reporting"): Group[] {
  const lines = readFileSync(join(folder, "dev.jsonl"), "utf8").trim().split("\n");
  const entries = lines.filter((_, at) => at % 2 === Number(part === "reporting"));
  const parsed = entries.map((line) => JSON.parse(line) as Entry);
  const names = parsed.flatMap(({ claim }) => claim.match(NAME) ?? []);
  const random = seeded(1);
  return parsed.flatMap((entry) => group(entry, names, random));
}

function group(entry: Entry, names: string[], random: () => number): Group[] {
  const { claim, evidence, label } = entry;
  const cited = entry.supporting_sentences[0] ?? [];
  if (cited.length === 0) return [];
  const origin = evidence.filter((line) => line.startsWith("(meta data)")).join(", ");
  const passages = evidence.map((text, at) => ({
    text,
    origin,
    around: evidence.slice(Math.max(0, at - 1), at + 2).join("\n"),
  }));
  const made: Group = { request: { passages, given: entry.meta.claim_title, claims: [] }, kinds: [] };
  const add = (kind: Kind, text: string, numbers = cited): void => {
    made.request.claims.push({ text, passages: numbers });
    made.kinds.push(kind);
  };
  add(KINDS[label], claim);

  // Few claims have a unit, so a sentence of the source, which is true of itself, is corrupted too.
  const [measured] = evidence.flatMap((text, at) => (text.length < 400 && changedUnits(text).length > 0 ? [at] : []));
  if (measured !== undefined) changedUnits(evidence[measured] ?? "").forEach((text) => add("unit", text, [measured]));
  if (label !== "supported") return [made];

  const pick = (items: string[]): string | undefined => items[Math.floor(random() * items.length)];
  const quoted = cited.map((at) => evidence[at]).join(" ");
  const swap = (kind: Kind, found: RegExpMatchArray, choices: string[]): void => {
    const other = pick(choices.filter((choice) => !`${claim} ${entry.meta.claim_title}`.includes(choice)));
    const at = found.index ?? 0;
    if (other) add(kind, claim.slice(0, at) + other + claim.slice(at + found[0].length));
  };
  const source = evidence.join("\n");
  changedUnits(claim).forEach((text) => add("unit", text));
  for (const found of claim.matchAll(FIGURE)) {
    swap("figure", found, nearFigures(found[0]));
    const alike = (source.match(FIGURE) ?? []).filter((other) => shape(other) === shape(found[0]));
    swap("figure from the same source", found, alike);
  }
  for (const found of claim.matchAll(NAME)) {
    if (!quoted.includes(found[0])) continue;
    swap("name", found, names);
    swap("name from the same source", found, source.match(NAME) ?? []);
  }
  return [made];
}

function changedUnits(text: string): string[] {
  return UNITS.filter(([unit]) => unit.test(text)).map(([unit, other]) => text.replace(unit, other));
}

/** Another number word, or the figure with one of its last two digits changed. */
function nearFigures(figure: string): string[] {
  if (NUMBER_WORDS.includes(figure)) return NUMBER_WORDS;
  const places = [...figure.matchAll(/\d/g)].slice(-2).map(({ index }) => index);
  return places.flatMap((at) => [..."123456789"].map((digit) => figure.slice(0, at) + digit + figure.slice(at + 1)));
}

function shape(figure: string): string {
  return figure.replace(/\d/g, "0").replace(/[a-z]+/, "a");
}

/** Each sentence of XQuAD's English paragraphs, citing that paragraph's translation. */
export function translated(folder: string, language: string, part: "tuning" | "reporting"): Group[] {
  const paragraphs = (code: string): string[] => {
    const file = readFileSync(join(folder, `xquad.${code}.json`), "utf8");
    const { data } = JSON.parse(file) as { data: { paragraphs: { context: string }[] }[] };
    const all = data.flatMap((article) => article.paragraphs.map(({ context }) => context));
    return all.filter((_, at) => at % 2 === Number(part === "reporting"));
  };
  const theirs = paragraphs(language);
  return paragraphs("en").map((english, at) => {
    const claims = english.split(/(?<=[a-z)]{2}\.) (?=[A-Z])/).map((text) => ({ text, passages: [0] }));
    const passages = [{ text: theirs[at] ?? "", around: "", origin: "" }];
    return { request: { passages, given: "", claims }, kinds: claims.map(() => "translated") };
  });
}

function seeded(seed: number): () => number {
  let state = seed;
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}
