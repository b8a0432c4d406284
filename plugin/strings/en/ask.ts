// The words of asking, memory and evaluation.
import type { Form, Usage } from "../../../pkg/catena";
import { count, money, number, plural } from "../format";

const forms: Record<Form, string> = {
  article: "Article",
  table: "Comparison table",
  timeline: "Timeline",
  chart: "Mermaid chart",
  slides: "Marp slides",
  canvas: "Canvas",
};

export const ask = {
  title: "Ask the wiki",
  intro: "Ask about your sources. Each sentence of the answer shows the words it rests on.",
  actionHint:
    "You can also ask for a change, such as “Turn that into a page” or “Remember that…”. You confirm it first.",
  question: "Your question",
  followUp: "Ask a follow-up",
  send: "Ask",
  stop: "Stop",
  stopped: "Stopped.",
  clear: "New conversation",
  allNotes: "All notes",
  allNotesHelp: "Also read the notes that are not sources. Their passages are sent to the model.",
  searching: "Searching",
  general: "Not from the vault",
  marks: {
    inference: { name: "Inference", help: "No source says this. It was worked out from the quotes that it cites." },
    unsupported: { name: "Unsupported", help: "The model wrote this, and nothing that it cited bears it out." },
  },
  copy: "Copy the code",
  preview: "Show the changes",
  decline: "No, thanks",
  declined: "Nothing was changed.",
  done: "Done.",
  byQuestion: "Named after the question",
  quotes: "The closest passages, as they stand.",
  notFound: "The vault does not hold the answer.",
  empty: "There is nothing to ask yet: the vault has no sources and no pages.",
  lookFor: (wanted: string) => `To look for: ${wanted}`,
  elsewhere: "These notes match, but are not sources. Turn on “All notes” to read them.",
  citation: (position: number, title: string) => `Quote ${number(position)}: ${title}`,
  quoted: (quotes: number) => count(quotes, "quote", "quotes"),
  disagree: (topic: string) => `Sources disagree: ${topic}`,
  settled: (topic: string) => `You settled this: ${topic}`,
  /** Between a link to the page and the names of its sources. */
  stale: "is stale, since its source changed or went:",
  leftOut: (sentences: number) => `${count(sentences, "sentence", "sentences")} failed the check`,
  /** This and the next are followed by a link to the source. */
  gap: (passages: number) =>
    `No page holds ${plural(passages, "a passage", `${number(passages)} passages`)} that this needed, from`,
  uncompiled: "The wiki does not have this yet from",
  add: (page: string) => `Add to ${page}`,
  compile: "Compile it",
  read: (passages: number, tokens: number, cost: number | null) =>
    `Read ${count(passages, "passage", "passages")} · ${count(tokens, "token", "tokens")}${cost ? ` · cost ${money(cost)}` : ""}`,
  spent: (model: string, { calls, input_tokens: input, output_tokens: output }: Usage) =>
    `${model}: ${count(calls, "call", "calls")}, ${count(input, "token", "tokens")} in and ${number(output)} out`,
  pages: "Pages",
  sources: "Sources",
  searched: (searches: string[]) => `Searched for: ${searches.join("; ")}`,
  steered: (entries: string[]) => `From memory: ${entries.join(" · ")}`,
  save: "Save as a page",
  saveAction: "Save",
  saved: "Saved as",
  pageName: "Name",
  form: "Form",
  forms,
  model: "Model for questions",
  sameModel: "The one that compiles",
  modelHelp: "Answering is easier than compiling, so a cheaper model often does.",

  conversations: {
    title: "Conversations",
    none: "No conversations yet.",
    about: (date: string, questions: number) => `${date} · ${count(questions, "question", "questions")}`,
    delete: "Delete",
    deleteOne: (title: string) => `Delete “${title}”`,
    confirm: "Delete this conversation?",
  },

  scope: {
    label: "What to read",
    all: "Whole wiki",
    note: "Open note",
    folder: "A folder…",
    topic: "A topic…",
    noNote: "No note is open. Open one, or ask the whole wiki.",
    pickFolder: "Read only this folder",
    topicName: "Topic",
    topicHelp: "Only the pages about it, and their sources, are read.",
    action: "Limit",
  },

  memory: {
    remember: "Remember a preference or a decision",
    what: "What to remember",
    help: "It steers answers and compiling, and is never cited. It replaces an entry that it contradicts.",
    action: "Remember",
    forget: "Forget something remembered",
    forgetAction: "Forget",
    pick: "Entry",
    none: "Nothing is remembered.",
    confirm: "Forget this?",
    final: "It also leaves the caches and the history, so this cannot be undone.",
    remembered: (text: string, replaced: string[]) =>
      `Remembered: ${text}${replaced.map((old) => ` In place of: ${old}`).join("")}`,
    forgotten: "Forgotten.",
  },

  evaluation: {
    title: "Evaluate the wiki against plain retrieval",
    help: "The same questions are answered from the wiki, from the sources, and from both. Each takes several model calls.",
    questions: "Questions",
    written: "Written by the model from my sources",
    count: "How many, at most",
    action: "Evaluate",
  },
};
