// How well a web page's article is found, on the test pages of two extractors.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import MarkdownIt from "markdown-it";
import { dataSet, type Row } from "../suite.mts";
import { lacking, percent, reader, words } from "./reading.mts";

const GOOD = 0.9;
const SHARE = 0.9;
const markdown = new MarkdownIt({ html: true });

export async function run(): Promise<Row[]> {
  const folder = dataSet("formats/articles");
  if (!folder) return [];
  const read = await reader();
  const rows: Row[] = [];
  for (const [set, ending] of [
    ["readability", "html"],
    ["defuddle", "md"],
  ] as const) {
    const scores: number[] = [];
    for (const name of readdirSync(join(folder, set)).filter((name) => /(?<!\.expected)\.html$/.test(name))) {
      const expected = readFileSync(join(folder, set, name.replace(/html$/, `expected.${ending}`)), "utf8");
      const wanted = words(shownText(ending === "md" ? rendered(expected) : expected));
      const found = words((await read(join(folder, set, name))).text);
      scores.push((2 * (wanted.length - lacking(wanted, found).length)) / (wanted.length + found.length || 1));
    }
    const good = scores.filter((score) => score >= GOOD).length;
    const mean = scores.reduce((sum, score) => sum + score) / scores.length;
    rows.push({
      measure: `${set}: pages with a word F1 of ${GOOD} or more`,
      value: `${percent(good / scores.length)} (${good} of ${scores.length}; mean F1 ${mean.toFixed(3)})`,
      target: `at least ${percent(SHARE)}`,
      met: good >= SHARE * scores.length,
    });
  }
  return rows;
}

/** Defuddle puts the page's properties first. They, footnotes' marks and callouts' types are not the article's words. */
function rendered(expected: string): string {
  return markdown.render(expected.replace(/^```json\n[^]*?\n```/, "").replace(/\[\^\w+\]:?|\[!\w+\]/g, ""));
}

function shownText(html: string): string {
  const text = html
    .replace(/<(script|style|svg)\b[^]*?<\/\1>/gi, "")
    .replace(/<\/?(a|b|i|u|em|strong|span|code)\b[^>]*>/gi, "")
    .replace(/<[^>]*>/g, " ");
  return markdown.utils.unescapeAll(text.replaceAll("\\", " "));
}
