// A page in the editor, the pane for the open note, and the viewer for sources.
import type { QuoteState } from "../../../pkg/catena";
import { count, number } from "../format";

const stale: Record<Exclude<QuoteState, "holds">, string> = {
  changed: "The source no longer has these words.",
  missing: "The source is missing.",
  retracted: "The source was retracted.",
};

export const page = {
  quote: "Quote",
  staleQuote: "Stale quote",
  stale,
  quotes: (quotes: number) => count(quotes, "quote", "quotes"),
  trailer: "The compiler's record",
  pane: {
    title: "About this note",
    open: "Show what the wiki has on this note",
    noNote: "Open a note to see what the wiki has on it.",
    revise: "Revise…",
    withFocus: "With a focus…",
    from: (sources: number) => `From ${count(sources, "source", "sources")}`,
    sources: "Sources",
    noSources: "This page cites no source.",
    stale: (quotes: number) => `${number(quotes)} stale`,
    related: "Related pages",
    fed: "Pages that it fed",
    known: "What the wiki knows",
    nothingKnown: "No page of the wiki is about this.",
  },
  viewer: {
    title: "Source",
    help: (path: string) => `The text that was read from ${path}.`,
  },
};
