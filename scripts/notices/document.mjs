// The layout of the notices. It has a part for each product, and each product holds the one before it, so a
// product's notices are the start of the file. The build therefore needs neither cargo nor the packages' files.
import { readFileSync } from "node:fs";
import { at } from "../project.mjs";
import { noticesOf } from "./licences.mjs";

/** @typedef {keyof typeof HEADINGS} Product */

export const NOTICES = "THIRD-PARTY-NOTICES.txt";

const HEADINGS = {
  site: "== In the plugin, the command line and exported sites",
  plugin: "== In the plugin and the command line",
  cli: "== In the command line",
};
const INTRODUCTION = `Catena Wiki includes the software below. Where it offers a choice of licences, the one named was taken.
Terms that several share are given once, and a number in brackets points to them.`;

/** @type {(components: Record<Product, import("./licences.mjs").Component[]>) => string} */
export function noticesDocument(components) {
  const listed = new Set();
  /** @type {Map<string, number>} */
  const numbers = new Map();
  const blocks = [INTRODUCTION];

  for (const [product, heading] of Object.entries(HEADINGS)) {
    const [lines, newTerms] = [[], []];
    for (const component of components[product].toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
      if (listed.has(component.name)) continue;
      listed.add(component.name);
      const notices = noticesOf(component);
      const licences = notices.map(({ id, terms }) => {
        const words = terms.toLowerCase().replace(/[^a-z]/g, "");
        if (!numbers.has(words)) {
          numbers.set(words, numbers.size + 1);
          newTerms.push(`[${numbers.size}] ${id}\n${tidy(terms)}`);
        }
        return `${id} [${numbers.get(words)}]`;
      });
      lines.push(`${component.name}: ${[...new Set(licences)].join(", ")}`);
      lines.push(...new Set(notices.flatMap(({ holders }) => holders.map((holder) => `  ${tidy(holder)}`))));
    }
    blocks.push(heading, lines.join("\n"), ...newTerms);
  }
  return `${blocks.join("\n\n")}\n`;
}

/**
 * The comment that ends a product's file: Obsidian's installer, and an exported site, bring no other file to hold it.
 * @type {(product: Product) => string}
 */
export function noticesComment(product) {
  const products = Object.keys(HEADINGS);
  const next = HEADINGS[products[products.indexOf(product) + 1]];
  const all = readFileSync(at(NOTICES), "utf8");
  const own = readFileSync(at("LICENSE"), "utf8");
  const text = `Catena Wiki\n\n${tidy(own)}\n\n${next ? all.split(`\n${next}\n`)[0] : all}`;
  return `/*!\n${(product === "cli" ? asAscii(text) : text).replaceAll("*/", "* /")}*/\n`;
}

/**
 * With one other character in it, Node takes longer to load the whole file, at every command.
 * @param {string} text
 */
function asAscii(text) {
  const plain = text.replaceAll("©", "(c)").replaceAll("ł", "l").normalize("NFKD").replace(/\p{M}/gu, "");
  return plain.replace(/\P{ASCII}/gu, (other) => `\\u{${other.codePointAt(0)?.toString(16)}}`);
}

/** @param {string} text */
const tidy = (text) => text.replace(/^[ \t]+|[ \t\r]+$/gm, "").trim();
