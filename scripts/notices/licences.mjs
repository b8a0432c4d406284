// Which licences may ship, and what each component's licence asks to have reproduced.
import { existsSync, readFileSync } from "node:fs";
import { at } from "../project.mjs";

/**
 * @typedef {object} Component
 * @property {string} name
 * @property {string | null | undefined} licence An SPDX expression.
 * @property {Record<string, string>} files Its licence files, by name.
 * @property {string | null} [unmodifiedSource] Where its source is, if it is linked exactly as it was published.
 *
 * @typedef {{ id: string, holders: string[], terms: string }} Notice
 */

const BSD = /Redistribution and use (of this software )?in source/;
const ISC = /Permission to use, copy, modify/;

/**
 * The allowed licences, each with the words that open its terms. Where a component offers a choice, the first here is
 * taken. Terms without such words are always the same, and packages often only point to them, so they come from texts/.
 * @type {Record<string, RegExp | undefined>}
 */
const ALLOWED = {
  MIT: /Permission is hereby granted, free of charge, to any\s+person\s+obtaining\s+a\s+copy\s+of\s+this/,
  "Apache-2.0": undefined,
  ISC,
  "0BSD": ISC,
  "BSD-2-Clause": BSD,
  "BSD-3-Clause": BSD,
  Zlib: /This software is provided 'as-is'/,
  "BSL-1.0": /Boost Software License - Version 1\.0/,
  "Unicode-3.0": /NOTICE TO USER/,
  FTL: undefined,
  IJG: undefined,
  "LicenseRef-AGG-2.3": undefined,
  "MPL-2.0": undefined,
};

/**
 * Throws if the licence is not allowed, or if its terms are nowhere to be found.
 * @type {(component: Component) => Notice[]}
 */
export function noticesOf({ name, licence, files, unmodifiedSource }) {
  const ids = choose(licence ?? "");
  if (!ids) {
    const allowed = Object.keys(ALLOWED).join(", ");
    throw new Error(`${name} has ${licence ? `the licence "${licence}"` : "no licence"}. Allowed: ${allowed}.`);
  }
  const texts = Object.values(files);
  return ids.flatMap((id) => {
    const own = texts.flatMap((text) => {
      const start = ALLOWED[id]?.exec(text)?.index;
      return start === undefined ? [] : { id, holders: holdersIn(text.slice(0, start)), terms: text.slice(start) };
    });
    if (own.length > 0) return own;

    const standard = at("scripts/notices/texts", `${id}.txt`);
    if (!existsSync(standard)) throw new Error(`${name} is under ${id}, but has no file with those terms.`);
    // Apache's terms ask for a NOTICE file to be passed on whole.
    const holders = Object.entries(files).flatMap(([file, text]) => (/^notice/i.test(file) ? text : holdersIn(text)));
    if (id === "MPL-2.0") {
      if (!unmodifiedSource) throw new Error(`${name} is under ${id}, which is allowed only for an unmodified crate.`);
      holders.push(`Used unmodified. Its source is at ${unmodifiedSource}`);
    }
    return { id, holders, terms: readFileSync(standard, "utf8") };
  });
}

/**
 * The allowed licences that together satisfy an SPDX expression, or nothing if there are none.
 * @type {(expression: string) => string[] | undefined}
 */
export function choose(expression) {
  // Older crates write "/" for OR.
  const tokens = expression.replaceAll("/", " OR ").match(/[()]|[^\s()]+(?: WITH [^\s()]+)?/g) ?? [];
  const preferred = Object.keys(ALLOWED);
  /** @param {string[]} ids */
  const rank = (ids) => Math.max(...ids.map((id) => (preferred.includes(id) ? preferred.indexOf(id) : Infinity)));

  /** @type {(operator: string, operand: () => string[]) => string[][]} */
  const series = (operator, operand) => {
    const operands = [operand()];
    while (tokens[0] === operator && tokens.shift()) operands.push(operand());
    return operands;
  };
  const either = () => series("OR", both).reduce((best, ids) => (rank(ids) < rank(best) ? ids : best));
  const both = () => series("AND", single).flat();
  /** @returns {string[]} */
  const single = () => {
    const token = tokens.shift() ?? "";
    if (token !== "(") return [token];
    const ids = either();
    return tokens.shift() === ")" ? ids : [token];
  };

  const ids = either();
  return tokens.length === 0 && rank(ids) < Infinity ? ids : undefined;
}

/**
 * Leaves out the blank that a licence's template has for a name.
 * @type {(text: string) => string[]}
 */
function holdersIn(text) {
  const lines = text.match(/^[ \t]*(Copyright\b|©).*/gm) ?? [];
  return lines.map((line) => line.trim()).filter((line) => !/[[{<](yyyy|year)[\]}>]/.test(line));
}
