// Operations while they run, and what they did.
import type { ChangeKind, SourceOutcome } from "../../../pkg/catena";
import { count, money, number } from "../format";

export const jobs = {
  compile: (name: string) => `Compile ${name}`,
  compileTopic: (topic: string) => `Compile the sources about ${topic}`,
  compileArrivals: "Compile what arrived",
  upgrade: (name: string) => `Upgrade ${name}`,
  reviewWaits: (name: string) => `“${name}” is still waiting for your review.`,
  resume: "Resume the batch",
  discard: "Discard the batch",
  retract: (name: string) => `Retract ${name}`,
  revise: (name: string) => `Revise ${name}`,
  resolve: (topic: string) => `Resolve “${topic}”`,
  correct: (name: string) => `Correct ${name}`,
  start: "Start Catena Wiki",
  recovered: "Take back an interrupted operation",
  undo: "Undo",
  starting: "Starting…",
  pause: "Pause",
  goOn: "Resume",
  paused: "Paused. Calls that were already sent will finish.",
  retrying: "The provider did not answer. Trying again…",
  cancelling: "Cancelling…",
  awaitsReview: "Waiting for your review.",
  review: "Review",
  position: (done: number, total: number) => `${number(done)} of ${number(total)}`,
  queued: (title: string) => `Queued: ${title}`,
  interrupted: (sources: number) => `A batch stopped with ${count(sources, "source", "sources")} left.`,
};

export const summary = {
  nothing: "Nothing changed.",
  /** The first part of the sentence names the files: "3 files created, 2 updated." */
  files: (kind: ChangeKind, files: number, isFirst: boolean) =>
    `${isFirst ? count(files, "file", "files") : number(files)} ${{ created: "created", updated: "updated", deleted: "deleted" }[kind]}`,
  usage: (calls: number, input: number, output: number, cost: number | null | undefined) =>
    `${count(calls, "call", "calls")}, ${number(input)} tokens in, ${number(output)} out` +
    (typeof cost === "number" ? `, cost ${money(cost)}.` : "."),
  failed: (sources: number) => `${count(sources, "source", "sources")} failed.`,
  remarks: (remarks: number) => `${count(remarks, "remark", "remarks")} to read.`,
  remarked: (sources: number) => `Remarks on ${count(sources, "source", "sources")}`,
  outcomes: {
    unchanged: "This source has not changed since it was compiled.",
    duplicate: "This source repeats another one.",
    held: "This source waits for you.",
    rejected: "You rejected the changes.",
    draft: "This is a draft, made without a language model.",
    partial: "Part of this source was left out.",
  } satisfies Partial<Record<SourceOutcome, string>>,
  details: "Details",
  dismiss: "Dismiss",
  undone: (title: string) => `Undo: ${title}`,
  noIndex: "There is no index yet. Compile a source first.",
};
