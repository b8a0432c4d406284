// The words of the commands in Obsidian's own command line.
import { number } from "../format";

export const terminal = {
  status: "Show the sources that need attention",
  compile: "Compile a file or folder, or else what is new or changed",
  retract: "Take a source out of the wiki",
  search: "Search the notes",
  ask: "Answer a question from the wiki, with quotes",
  lint: "List what is wrong with the wiki",
  undo: "Undo the last operation",
  path: "A path from the vault's root",
  query: "Words to search for",
  limit: "How many hits (default: 10)",
  question: "The question",
  dryRun: "Show what would change, and write nothing",
  json: "Print the result as JSON",
  needs: (flag: string) => `Give ${flag}=<value>.`,
  unknown: (flag: string, known: string[]) => `This command has no option ${flag}. It takes: ${known.join(", ")}.`,
  notWhole: (flag: string) => `${flag} takes a whole number, 1 or more.`,
  pages: (pages: number, sources: number) => `Pages: ${number(pages)}. Sources: ${number(sources)}.`,
  nothing: "Nothing to report.",
  notWritten: "Nothing was written.",
};
