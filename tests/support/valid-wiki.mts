// Checks a compiled vault from its Markdown alone, without the core's own parser.
import assert from "node:assert/strict";

const CITATION = /^\[\^([^\]]+)\]: \[\[([^\]|#]+)[^\]]*\]\]: “(.*)”$/gm;
const MARKER = /(?<!\\)\[\^([^\]]+)\]/g;
const LINK = /(?<!\\)\[\[([^\]|#]+)[^\]]*\]\]/g;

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
      assert.ok(essence(sources[resolve(target)]).includes(essence(quote)), `${path} misquotes: ${line}`);
    }
    const body = text
      .replace(/^---\n[^]*?\n---\n/, "")
      .replace(/<!-- catena[^]*?-->/g, "")
      .replace(CITATION, "");
    const used = new Set([...body.matchAll(MARKER)].map(([, label]) => label));
    assert.deepEqual(used, new Set(citations.map(([, label]) => label)), `${path}: markers and footnotes differ`);
    for (const line of body.split("\n").filter(isProse)) {
      // A stop followed by a capital, with no marker between them, is the end of a sentence that cites nothing.
      const uncited = !/\[\^[^\]]+\](~~)?$/.test(line) || /\p{Ll}{3}[.!?] \p{Lu}/u.test(line);
      assert.ok(!uncited, `${path} has a sentence without a footnote: ${line}`);
    }
  }
}

/** Leaves out headings, a callout's title, and the lines of links that the core keeps. */
function isProse(line: string): boolean {
  return line.trim() !== "" && !/^(#|> \[!|- \[\[)/.test(line);
}
