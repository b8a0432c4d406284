// The search prompt and its settings.
import { count, number } from "../format";

export const search = {
  command: "Search the vault",
  placeholder: "Search, or ask a question…",
  help: 'Type words, "a phrase", -word, tag:, type: or folder:',
  nothing: "No note matches.",
  instructions: [
    { command: "↑↓", purpose: "to navigate" },
    { command: "↵", purpose: "to open" },
    { command: "ctrl/⌘ ↵", purpose: "to open in a new tab" },
    { command: "esc", purpose: "to dismiss" },
  ],
  via: (note: string) => `via ${note}`,
  indexing: (percent: number) => `Indexing: ${percent}%…`,
  refining: "Asking the model…",
  heading: "Search",
  off: "Off",
  meaning: "Search by meaning",
  meaningHelp: "Also finds notes that use other words. Your notes and queries are sent to this provider.",
  model: "Embedding model",
  modelHelp: "Changing it embeds every note again.",
  folders: "Folders to embed",
  foldersHelp: "One a line. Leave it empty to send every note of the vault.",
  embed: "Embeddings",
  embedHelp: "They follow your edits by themselves. Only new passages are sent.",
  embedAction: "Update now",
  embedding: (done: number, total: number) => `${number(done)} of ${count(total, "note", "notes")}…`,
  embedded: (passages: number) => `Up to date: ${count(passages, "new passage", "new passages")}.`,
  rerank: "Rerank with the model",
  rerankHelp: "When you stop typing, the model that compiles reads the best hits and reorders them. A call each time.",
};
