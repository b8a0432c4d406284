// The script of an exported site. It shows what the address after `#` names: a page, the list, a search or the map.
import type { SiteData, SiteMap, SitePage } from "../pkg/catena";
import { addressOf, contentOf, element, muted, pageLink } from "./elements.mts";
import { showMap } from "./map.mts";
import { drawMath } from "./math.mts";
import { inlinePart, part } from "./parts.mts";
import { searcher } from "./search.mts";
import { makeSortable } from "./tables.mts";

const data = inlinePart("site") as SiteData;
const pages = new Map(data.pages.map((page) => [page.path, page]));
const search = searcher(data);
const main = element("main", { tabIndex: -1 });
const box = element("input", { type: "search", placeholder: "Search", ariaLabel: "Search" });
let leave: (() => void) | undefined;
/** Counts the views, so that one which loads late does not replace the next. */
let shown = 0;

const links = Object.entries({ "#/": data.title, "#/pages": "Pages", "#/map": "Map" });
document.body.append(element("header", {}, ...links.map(([href, text]) => element("a", { href }, text)), box), main);
box.oninput = () => {
  const address = `#/search/${encodeURIComponent(box.value)}`;
  // One search is one step back, however many letters it took.
  if (location.hash.startsWith("#/search/")) location.replace(address);
  else location.hash = address;
};
window.addEventListener("hashchange", () => void show());
void show();

async function show(): Promise<void> {
  const [, view = "", rest = "", heading = ""] = /^#\/(\w*)\/?([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  const subject = view ? decoded(rest) : (data.home ?? "");
  const page = view === "page" || !view ? pages.get(subject) : undefined;
  const number = ++shown;
  if (view !== "search") box.value = "";
  else if (document.activeElement !== box) box.value = subject;
  main.ariaBusy = "true";
  const draw = await load(view, subject, page, decoded(heading)).catch(
    (error: Error) => (): void => main.append(muted(error.message)),
  );
  if (number !== shown) return;
  leave?.();
  leave = undefined;
  main.replaceChildren();
  main.ariaBusy = null;
  main.className = page || view === "search" ? "" : "wide";
  document.title = page ? `${page.title} · ${data.title}` : data.title;
  window.scrollTo(0, 0);
  draw();
  main.querySelectorAll("table").forEach(makeSortable);
  if (document.activeElement !== box) main.focus({ preventScroll: true });
}

/** Fetches what a view needs, and gives what draws it. */
async function load(view: string, subject: string, page: SitePage | undefined, heading: string): Promise<() => void> {
  if (page) {
    const html = await part<string>(page.part);
    return () => showPage(page, html, heading);
  }
  if (view === "map") {
    const map = await part<SiteMap>("map");
    return () => void (leave = showMap(main, map, subject));
  }
  if (view !== "search") return showList;
  const found = await search(subject);
  return () => main.append(...found);
}

function showPage(page: SitePage, html: string, heading: string): void {
  const article = element("article", { dir: "auto" }, contentOf(html));
  if (article.firstElementChild?.matches("h1") && article.firstElementChild.textContent === page.title) {
    article.firstElementChild.remove();
  }
  drawMath(article);
  for (const picture of article.querySelectorAll("img")) {
    const name = data.pictures[picture.dataset.picture ?? ""];
    // One that is missing shows its description.
    if (name)
      part<string>(name).then(
        (address) => (picture.src = address),
        () => undefined,
      );
  }
  const facts = muted([page.kind, page.updated].filter(Boolean).join(" · "));
  const onMap = addressOf(page.path).replace("#/page", "#/map");
  if (page.degree !== null) facts.append(" · ", element("a", { href: onMap }, "Show on the map"));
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

  const position = data.pages.indexOf(page);
  const linking = data.pages.filter((other) => other !== page && other.links.includes(position));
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
    const degree = String(page.degree ?? "");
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
