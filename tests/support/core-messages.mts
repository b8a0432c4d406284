// The core's messages and lint rules, as their English stands in the Rust sources.
import { readFileSync, readdirSync } from "node:fs";
import { at } from "../../scripts/project.mjs";

const TEXT = String.raw`"((?:[^"\\]|\\[^])*)"`;
const MESSAGE = new RegExp(String.raw`\bmessage!\(\s*(\w+),\s*${TEXT}`, "g");
const RULE = new RegExp(String.raw`Rule \{\s*name: ${TEXT},\s*title: ${TEXT},[^]*?why: ${TEXT}`, "g");

const sources = readdirSync(at("src"), { recursive: true, encoding: "utf8" })
  .filter((path) => path.endsWith(".rs") && !/test/.test(path))
  .sort()
  .map((path) => readFileSync(at("src", path), "utf8").split(/#\[cfg\(test\)\]\nmod \w+ \{/)[0]);

const unescaped = (literal: string): string => literal.replace(/\\\n\s*/g, "").replace(/\\(["\\])/g, "$1");
const allOf = (pattern: RegExp): string[][] =>
  sources.flatMap((source) => [...source.matchAll(pattern)].map((found) => found.slice(1).map(unescaped)));

/** Each use of a code, with its English. */
export const MESSAGES = allOf(MESSAGE) as [code: string, english: string][];

export const RULES: Record<string, string> = Object.fromEntries(
  allOf(RULE).flatMap(([name, title, why]) => [
    [`${name}.title`, title],
    [`${name}.why`, why],
  ]),
);
