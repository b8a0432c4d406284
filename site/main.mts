// The script of an exported site. It shows what the address after `#` names: a page, the list, a search or the map.
import type { SiteData, SitePage } from "../pkg/catena";
import { addressOf, contentOf, element, muted, pageLink } from "./elements.mts";
import { showMap } from "./map.mts";
import { drawMath } from "./math.mts";
import { searcher } from "./search.mts";
import { makeSortable } from "./tables.mts";

const data = JSON.parse(document.getElementById("catena-data")?.textContent ?? "") as SiteData;
const pages = new Map(data.pages.map((page) => [page.path, page]));
const nodes = new Map(data.map.nodes.map((node) => [node.path, node]));
const search = searcher(data.pages);
const main = element("main", { tabIndex: -1 });
const box = element("input", { type: "search", placeholder: "Search", ariaLabel: "Search" });
let leave: (() => void) | undefined;

const links = Object.entries({ "#/": data.title, "#/pages": "Pages", "#/map": "Map" });
document.body.append(element("header", {}, ...links.map(([href, text]) => element("a", { href }, text)), box), main);
box.oninput = () => {
  const address = `#/search/${encodeURIComponent(box.value)}`;
  // One search is one step back, however many letters it took.
  if (location.hash.startsWith("#/search/")) location.replace(address);
  else location.hash = address;
};
window.addEventListener("hashchange", show);
show();

function show(): void {
  const [, view = "", rest = "", heading = ""] = /^#\/(\w*)\/?([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  const subject = view ? decoded(rest) : (data.home ?? "");
  const page = view === "page" || !view ? pages.get(subject) : undefined;
  leave?.();
  leave = undefined;
  main.replaceChildren();
  main.className = page || view === "search" ? "" : "wide";
  document.title = page ? `${page.title} · ${data.title}` : data.title;
  window.scrollTo(0, 0);
  if (view !== "search") box.value = "";
  else if (document.activeElement !== box) box.value = subject;
  if (page) showPage(page, decoded(heading));
  else if (view === "map") leave = showMap(main, data, subject);
  else if (view === "search") main.append(...search(subject));
  else showList();
  main.querySelectorAll("table").forEach(makeSortable);
  if (document.activeElement !== box) main.focus({ preventScroll: true });
}

function showPage(page: SitePage, heading: string): void {
  const article = element("article", { dir: "auto" }, contentOf(page));
  if (article.firstElementChild?.matches("h1") && article.firstElementChild.textContent === page.title) {
    article.firstElementChild.remove();
  }
  drawMath(article);
  for (const picture of article.querySelectorAll("img")) {
    const address = data.pictures[picture.dataset.picture ?? ""];
    if (address) picture.src = address;
  }
  const facts = muted([page.kind, page.updated].filter(Boolean).join(" · "));
  const onMap = addressOf(page.path).replace("#/page", "#/map");
  if (nodes.has(page.path)) facts.append(" · ", element("a", { href: onMap }, "Show on the map"));
  main.append(element("h1", { dir: "auto" }, page.title), facts, article);

  const notes = [...article.querySelectorAll(".footnote-definition")];
  for (const marker of article.querySelectorAll<HTMLAnchorElement>(".footnote-reference a")) {
    const note = notes.find(({ id }) => `#${id}` === marker.getAttribute("href"));
    marker.title = note?.querySelector("p")?.textContent ?? "";
    marker.onclick = (event) => {
      event.preventDefault();
      for (const other of notes) other.classList.toggle("found", other === note);
      note?.scrollIntoView({ block: "center" });
    };
  }
  if (notes.length > 0) main.append(muted("A quote shows where a sentence came from, not that it follows from it."));

  const address = addressOf(page.path).replace(
    /[!'()*]/g,
    (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`,
  );
  const leadsHere = ({ html }: SitePage): boolean => html.includes(`"${address}"`) || html.includes(`"${address}?`);
  const linking = data.pages.filter((other) => other !== page && leadsHere(other));
  const items = linking.map((other) => element("li", {}, pageLink(other)));
  if (items.length > 0) main.append(element("h2", {}, "Linked from"), element("ul", {}, ...items));

  const slug = ({ textContent }: Element): string =>
    textContent
      .trim()
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-");
  if (heading)
    [...article.querySelectorAll("h1, h2, h3, h4, h5, h6")].find((it) => slug(it) === heading)?.scrollIntoView();
}

function showList(): void {
  const headers = ["Page", "Type", "Description", "Links", "Updated"].map((name) => element("th", {}, name));
  const body = element("tbody");
  for (const page of [...data.pages].sort((one, other) => one.title.localeCompare(other.title))) {
    const degree = String(nodes.get(page.path)?.degree ?? "");
    const cells = [pageLink(page), page.kind, page.description, degree, element("time", {}, page.updated)];
    body.append(element("tr", {}, ...cells.map((cell) => element("td", {}, cell))));
  }
  main.append(
    element("h1", {}, "Pages"),
    element("table", {}, element("thead", {}, element("tr", {}, ...headers)), body),
  );
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
