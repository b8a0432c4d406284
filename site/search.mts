// Searches the site's pages with MiniSearch. The index is built at the first search, so the site opens at once.
import MiniSearch from "minisearch";
import type { SiteData } from "../pkg/catena";
import { element, muted, pageLink } from "./elements.mts";
import { part } from "./parts.mts";

const SHOWN = 50;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;

export function searcher(data: SiteData): (query: string) => Promise<Node[]> {
  const { pages } = data;
  let built: ReturnType<typeof build> | undefined;
  return async (query) => {
    const { index, texts } = await (built ??= build(data));
    const hits = index.search(query, { boost: { name: 4 }, prefix: true, fuzzy: 0.15, combineWith: "AND" });
    const items = hits.slice(0, SHOWN).flatMap(({ id, terms }) => {
      const page = pages[id as number];
      return page ? element("li", {}, pageLink(page), snippet(texts[id as number] ?? "", terms)) : [];
    });
    const count = hits.length === 1 ? "1 page" : `${hits.length || "No"} pages`;
    const status = Object.assign(muted(`${count} found.`), { role: "status" });
    return [element("h1", {}, "Search"), status, element("ul", { className: "plain" }, ...items)];
  };
}

async function build({ pages, words }: SiteData): Promise<{ index: MiniSearch; texts: string[] }> {
  const all = (await Promise.all(words.map((name) => part<string[]>(name)))).flat();
  const texts = pages.map(({ description }, id) => `${all[id]} ${description}`.trim());
  const index = new MiniSearch({ fields: ["name", "text"], tokenize: tokens, processTerm: folded });
  const documents = pages.map(({ title, aliases }, id) => ({
    id,
    name: [title, ...aliases].join(" "),
    text: texts[id],
  }));
  await index.addAllAsync(documents, { chunkSize: 200 });
  return { index, texts };
}

/** In a script without spaces, each character is a word. */
function tokens(text: string): string[] {
  return text.replace(UNSPACED, " $& ").match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

function folded(text: string): string {
  return text
    .toLowerCase()
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize();
}

function snippet(text: string, terms: string[]): HTMLElement {
  const found = terms.map((term) => folded(text).indexOf(term)).filter((at) => at >= 0);
  const first = found.length > 0 ? Math.min(...found) : 0;
  const start = first < 80 ? 0 : Math.min(first, text.indexOf(" ", first - 60) + 1 || first);
  return muted(`${start > 0 ? "…" : ""}${text.slice(start, start + 200)}${text.length > start + 200 ? "…" : ""}`);
}
