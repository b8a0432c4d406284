// A seeded wiki in the form that compiling leaves: cited pages, a source for every six of them, and some faults.
import { seededVault } from "../search/data.mts";

/** As many as `builtin` makes of one source. */
const PAGES_PER_SOURCE = 6;
const CITED_SENTENCES = 6;

/** The notes that the search suites use, as an adopted wiki would have them: no citations, no schema. */
export function* plainWiki(count: number): Generator<[string, string]> {
  const entries: string[] = [];
  for (const [at, [path, text]] of Array.from(seededVault(count)).entries()) {
    if (at % 20 > 0) entries.push(`- [[${path.slice(0, -3)}]]`);
    yield [`wiki/${path}`, at % 10 === 0 ? text.replace("[[", "[[old/") : text];
  }
  yield ["wiki/index.md", entries.join("\n")];
}

/** Sources for `builtin` to compile into `count` pages, a subject to a section. */
export function* sources(count: number): Generator<[string, string]> {
  const capitalised = (text: string): string => text.replace(/\b\w/g, (letter) => letter.toUpperCase());
  let sections: string[] = [];
  for (const [at, [path, text]] of Array.from(seededVault(count)).entries()) {
    const name = capitalised(path.slice(path.indexOf("/") + 1, -3));
    const prose = text
      .replace(/^---[^]*?---|^##.*/gm, "")
      .replace(/\[\[(.*?)\]\]/g, (_, title: string) => capitalised(title));
    const sentences = prose.split(".").slice(0, CITED_SENTENCES);
    sections.push(`## ${name}\n\n${sentences.map((sentence) => `${name} is ${sentence.trim()}.`).join(" ")}\n`);
    if (sections.length < PAGES_PER_SOURCE) continue;
    yield [`raw/Source ${at}.md`, sections.join("\n")];
    sections = [];
  }
}
