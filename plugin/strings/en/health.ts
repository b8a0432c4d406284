// The words of the health view, of adoption and of the commands that change one page.
import type { NextAction, Severity } from "../../../pkg/catena";
import { count, list, number } from "../format";

const severities: Record<Severity, string> = { error: "Error", warning: "Warning", info: "Suggestion" };
const next: Record<NextAction, string> = {
  compile: "Compile",
  retract: "Retract",
  create: "Create the page",
  split: "Split",
  revise: "Revise",
  resolve: "Resolve",
};

export const health = {
  title: "Wiki health",
  open: "Check the wiki's health",
  deep: "Deep lint with the model",
  deepButton: "Deep lint",
  deepDone: (findings: number) => `Deep lint is done: ${count(findings, "finding", "findings")} in all`,
  fixAll: "Fix safe findings",
  fixCount: (safe: number) => `Fix ${count(safe, "finding", "findings")} safely`,
  fixGroup: (fixes: number) => `Review ${count(fixes, "fix", "fixes")}`,
  review: "Review fix",
  counts: (errors: number, warnings: number, notes: number, pages: number) =>
    `${count(errors, "error", "errors")}, ${count(warnings, "warning", "warnings")} and ${count(notes, "suggestion", "suggestions")} in ${count(pages, "page", "pages")}.`,
  clean: (pages: number) => `Nothing is wrong with ${count(pages, "page", "pages")}.`,
  empty: "There are no pages to check yet. Compile a source first.",
  notAdopted: "This wiki has no schema yet. Adopt it to compile into it and to set how much each rule matters.",
  severities,
  next,
  safe: "Safe fix",
  guess: "Guess",
  dismiss: "Dismiss",
  dismissed: "Dismissed",
  restore: "Restore",
  apply: "Apply",
  will: { created: "Create", updated: "Change", deleted: "Delete" },
  undoable: "You can undo this from the history.",
  schedule: "Deep lint on a schedule",
  scheduleHelp: "On this device, while Obsidian is open. It reads only what changed, and needs a spending cap.",
  intervals: { "0": "Never", "1": "Daily", "7": "Weekly", "30": "Monthly" },
};

export const adoption = {
  command: "Adopt an existing wiki",
  action: "Adopt",
  coverAll: "Adopt and skip them",
  already: (schema: string) => `This wiki needs no adopting. Its schema is ${schema}.`,
  explanation: (schema: string) => `Adopting writes ${schema}, which describes the wiki, and changes no other file.`,
  layout: "Layout",
  pages: "Pages",
  pagesIn: (pages: number, folders: string[]) => `${number(pages)} in ${list(folders)}`,
  /** One of those folders. */
  root: "The vault's root",
  types: "Types",
  language: "Language",
  sources: "Sources",
  covered: (covered: number, folder: string) => `${number(covered)} covered; new ones go in ${folder}`,
  index: "Index",
  log: "Log",
  uncovered: (sources: number) =>
    `The next compile would take ${count(sources, "source", "sources")} that no page names.`,
};

export const pages = {
  rename: "Rename this page",
  merge: "Merge this page into another",
  split: "Split a section off this page",
  create: "Create a page from the sources",
  rebuild: "Rebuild this page with citations",
  revise: "Revise this page",
  reviseAll: "Revise all pages",
  reviseAllTitle: (pages: number) => `Revise ${count(pages, "page", "pages")}?`,
  noneToRevise: "There are no compiled pages to revise yet.",
  sayOnce: "Say each thing only once.",
  reviseAction: "Revise",
  instruction: "What should change",
  instructionHelp: "For example: shorten it, or make the results a table. Left empty, it is tidied to fit the schema.",
  list: "Pages",
  compare: "Compare this page with another",
  compareWith: "Compare with…",
  name: "Name",
  preview: "Preview",
  renameHelp: "Links to the page follow, and its old name becomes an alias.",
  splitHelp: "The section moves to a page with this name, and a link takes its place.",
  createHelp: "The page is written from what the wiki's sources say about this subject.",
  mergeInto: "Merge into…",
  section: "Section to split off…",
  noSections: "This page has no sections.",
};
