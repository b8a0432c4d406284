// The dialogs around compiling, adding and retracting a source.
import { count, money, number, plural, rounded } from "../format";

export const compile = {
  noModelTitle: "Choose a model first",
  noModel:
    "A language model writes the pages. Without one, the built-in drafter copies key sentences from your sources and sends nothing anywhere. You can upgrade its drafts later.",
  useBuiltin: "Use the built-in drafter",
  nothingNew: "No source is new or changed.",
  nothingOnTopic: (topic: string) => `No source about ${topic} needs compiling.`,
  noDrafts: "There are no drafts to upgrade.",
  needsLanguageModel: "This needs a language model. The built-in drafter only copies sentences.",
  upgrade: "Upgrade",
  upgradeTitle: (name: string) => `Upgrade the draft of ${name}?`,
  upgradeHelp: "The built-in drafter copied sentences from this source. Your model can now write its pages properly.",
  estimateTitle: (sources: number) => `Compile ${count(sources, "source", "sources")}?`,
  estimateNote: "This is an estimate. The log records what was really used.",
  model: "Model",
  calls: "Calls",
  tokensIn: "Tokens in",
  tokensOut: "Tokens out",
  cost: "Cost at your prices",
  cap: "Stops at",
  about: (value: number) => `about ${rounded(value)}`,
  aboutMoney: (value: number) => `about ${money(value)}`,
  capTokens: (tokens: number) => count(tokens, "token", "tokens"),
  capMoney: (value: number) => `a cost of ${money(value)}`,
  start: "Compile",
  focusLabel: "Focus",
  focusHelp: "What the model should stress or pass over, for this compile only.",
  topicLabel: "Topic",
  topicHelp: "The sources that match are compiled into a folder of their own, with its own index.",
  topicAction: "Find sources",
};

export const add = {
  command: "Add source",
  addresses: "Addresses, one a line",
  addressesHelp:
    "A web page, a PDF, a feed or a Hacker News thread. To search Hacker News, write hn: and some words. Only these are fetched, with their pictures.",
  full: "Fetch the full page of each feed entry",
  files: "Files",
  filesHelp: "An export of Notion, ChatGPT, Claude or X, or any file that can be compiled.",
  labels: "Mail labels to leave out",
  labelsHelp: "Gmail's labels, with commas between them. Spam and trash are always left out.",
  action: "Add",
  added: (sources: number) => `Added ${plural(sources, "a source", `${number(sources)} sources`)}`,
  nothing: "Nothing was added",
  duplicate: (path: string) => `Already in ${path}.`,
  duplicates: (sources: number) => `${count(sources, "source was", "sources were")} already in the vault.`,
  codeCommand: "Compile a code repository",
  codeLabel: "Folder in this vault",
  codeHelp: "Ignored, generated and secret files are left out. The rest is copied into the source folder as notes.",
  codeAction: "Continue",
};

export const retract = {
  title: (name: string) => `Retract ${name}?`,
  explanation:
    "What the wiki took from this source is removed, and sentences that it shared with other sources are rewritten from theirs. The source itself stays, and you can undo this.",
  pages: "It fed these pages:",
  action: "Retract",
};
