// Checks a compiled vault from its Markdown alone, without the core's own parser.
import assert from "node:assert/strict";

const CITATION = /^\[\^([^\]]+)\]: \[\[([^\]|#]+)[^\]]*\]\]: “(.*)”$/gm;
const MARKER = /(?<!\\)\[\^([^\]]+)\]/g;
/** In a table, a backslash stands before the bar. */
const LINK = /(?<!\\)\[\[([^\]|#\\]+)[^\]]*\]\]/g;

/** Letters and digits alone, which escaping and Markdown leave as they are. */
const essence = (text: string) => text.replace(/&(lt|amp);/g, "").replace(/[^\p{L}\p{N}]/gu, "");

/** The pages that hold prose: all but the schema, the log and the indexes. */
export function pagesOf(files: Record<string, string>): [string, string][] {
  return Object.entries(files).filter(
    ([path]) => /^wiki\/.*\.md$/.test(path) && !/\/(schema|log|index)\.md$/.test(path),
  );
}

/** A wiki that cites something, and is undamaged. */
export function assertValidWiki(files: Record<string, string>, sources: Record<string, string>) {
  assert.ok(
    pagesOf(files).some(([, text]) => text.search(CITATION) >= 0),
    "No page cites anything",
  );
  assertUndamaged(files, sources);
}

/** Holds of a vault that has no pages, too. */
export function assertUndamaged(files: Record<string, string>, sources: Record<string, string>) {
  for (const [path, text] of Object.entries(sources)) assert.equal(files[path], text, `${path} was altered`);
  const strays = Object.keys(files).filter(
    (path) => !(path in sources) && !/^wiki\/(\.gitattributes|pages\.base|[^.].*\.md)$/.test(path),
  );
  assert.deepEqual(strays, []);
  const resolve = (target: string) => [target, `${target}.md`].find((path) => path in files) ?? "";

  for (const [path, text] of Object.entries(files).filter(([path]) => /^wiki\/(?!schema\.md)/.test(path))) {
    for (const [link, target] of text.matchAll(LINK)) assert.ok(resolve(target), `${path}: ${link} is dead`);
  }
  for (const [path, text] of pagesOf(files)) {
    const citations = [...text.matchAll(CITATION)];
    for (const [line, , target, quote] of citations) {
      assert.ok(resolve(target) in sources, `${path} cites what is no source: ${line}`);
      assert.ok(hasQuote(sources[resolve(target)], quote), `${path} misquotes: ${line}`);
    }
    const body = text
      .replace(/^---\n[^]*?\n---\n/, "")
      .replace(/<!-- catena[^]*?-->/g, "")
      .replace(CITATION, "");
    const used = new Set([...body.matchAll(MARKER)].map(([, label]) => label));
    assert.deepEqual(used, new Set(citations.map(([, label]) => label)), `${path}: markers and footnotes differ`);
    for (const line of withoutExcerpts(body).split("\n")) {
      assert.ok(isCited(line) || assertsNothing(line), `${path} has a sentence without a footnote: ${line}`);
    }
  }
}

/** A table's row is quoted with its headers: "Turbine: North; Days: 6". */
function hasQuote(source: string, quote: string): boolean {
  const has = (text: string, words: string) => essence(text).includes(essence(words));
  const values = quote.split("; ").map((cell) => cell.replace(/^.*?: /, ""));
  return has(source, quote) || source.split("\n").some((row) => row.startsWith("|") && has(row, values.join("")));
}

/** Leaves out copied code and formulas, whose caption cites, and the header of each table. */
function withoutExcerpts(body: string): string {
  return body.replace(/^(```|\$\$)[^]*?\n\1$/gm, "").replace(/^\|.*\n\|[ |:-]+$/gm, "");
}

function isCited(line: string): boolean {
  if (line.startsWith("|")) return line.search(MARKER) >= 0;
  // A stop followed by a capital, with no marker between them, is the end of a sentence that cites nothing.
  const text = line.replace(/\*\*.*?\*\*/, "");
  return /(\[\^[^\]]+\](~~)?|[:?])$/.test(line) && !/\p{Ll}{3}[.!] \p{Lu}/u.test(text);
}

/** A heading, a callout's title, or links with at most a label. */
function assertsNothing(line: string): boolean {
  const rest = line.replace(/^(- .*?:|\|.*?\||See)/, "").replace(LINK, "");
  return /^(#|> \[!|- \[\[)/.test(line) || /^[\s>|,.*]*$/.test(rest.replace(/\b(also|and)\b/g, ""));
}
