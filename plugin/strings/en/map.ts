// The map and the exports.
import { count, list, number } from "../format";

export const map = {
  title: "Wiki map",
  open: "Open the map",
  report: "Write the graph report",
  empty: "There are no pages to map yet. Compile a source first.",
  noWebGl: "The map cannot be drawn without hardware graphics. Everything on it is listed here.",
  from: "Find a page",
  to: "Path to…",
  show: "Show",
  whole: "Whole map",
  inferredEdges: "Inferred edges",
  counts: (pages: number, links: number, inferred: number) =>
    `${count(pages, "page", "pages")}, ${count(links, "written link", "written links")} and ${count(inferred, "inferred edge", "inferred edges")}.`,
  help: "Inferred edges are faint. Click a page for its neighbours, and double-click to open it.",
  largeHelp: "Each disc is a community. Click a page to see its edges, and double-click to open it.",
  communities: "Communities",
  hubs: "Hubs",
  bridges: "Bridges",
  surprises: "Surprising connections",
  relations: "Stated relations",
  gaps: "Questions worth asking",
  pages: (pages: number) => count(pages, "page", "pages"),
  links: (links: number) => count(links, "link", "links"),
  joins: (labels: string[]) => `Joins ${list(labels.map((label) => `“${label}”`))}`,
  relation: (subject: string, name: string, object: string) => `${subject} ${name} ${object}`,
  kinds: { link: "Written link", mention: "Inferred from a mention", shared_passage: "Inferred from a shared quote" },
  inferred: "Inferred",
  why: "Why?",
  alone: "Nothing connects this page to another.",
  path: (from: string, to: string) => `From ${from} to ${to}`,
  noPath: "Nothing connects these two pages.",
  line: (line: number) => `Line ${number(line)}`,
  back: "Back to the overview",
};

export const exporting = {
  commands: {
    site: "Export the wiki as a web page",
    okf: "Export an Open Knowledge Format bundle",
    pack: "Export a topic pack",
    training: "Export a fine-tuning set",
    graphml: "Export the graph as GraphML",
  },
  about: {
    site: "One file with every page, search and the map. It works offline.",
    okf: "A zip archive of plain Markdown with links, provenance and citations, for other tools.",
    pack: "The pages about a topic in one note, to hand to another assistant.",
    training: "Chat examples from cited, undisputed sentences, with a tenth of the pages held out.",
    graphml: "Pages, edges and communities, for graph tools.",
  },
  topic: "Topic",
  budget: "Budget",
  tokens: (tokens: number) => count(tokens, "token", "tokens"),
  withSources: "Take the cited sources along",
  withQuotes: "Include the quotes",
  /** The names of the archives, without their extension. */
  archives: { okf: "Wiki bundle", training: "Fine-tuning set" },
  action: "Export",
  working: "Exporting…",
  /** Followed by a link to the file. */
  done: (pages: number) => `Exported ${count(pages, "page", "pages")} to`,
};
