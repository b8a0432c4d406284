// Words for the core's codes. In English the core's own sentences are shown instead; see ../from-core.ts.
import type { ErrorCode, Step } from "../../../pkg/catena";
import { count } from "../format";

const steps: Record<Step, string> = {
  index: "Indexing",
  read: "Reading",
  transcribe: "Transcribing",
  plan: "Planning",
  write: "Writing",
  check: "Checking",
  review: "Waiting for your review",
  apply: "Saving",
  overview: "Writing the overview",
  graph: "Mapping the wiki",
  done: "Done",
};

const errors: Record<ErrorCode, string> = {
  usage: "That cannot be done as it was asked.",
  settings: "A setting needs correcting.",
  not_found: "It was not found.",
  empty_source: "The source has no text.",
  not_a_source: "This file cannot be a source.",
  unreadable: "The file cannot be read.",
  too_large: "The file is too large.",
  conflict: "A file was changed in the meantime.",
  busy: "Another operation is changing the wiki.",
  io: "A file could not be read or written.",
  cancelled: "The operation was cancelled.",
  budget: "The spending cap was reached.",
  auth: "The provider refused the key.",
  credit: "The account is out of credit.",
  rate_limit: "The provider is limiting the rate of calls.",
  unreachable: "The server cannot be reached.",
  unknown_model: "The provider has no such model.",
  provider: "The provider reported an error.",
  refusal: "The model refused to answer.",
  context_overflow: "The text does not fit the model's context.",
  cut_off: "The model's reply was cut off.",
  bad_reply: "The model's reply could not be used.",
  internal: "Something went wrong inside the plugin.",
};

export const core = {
  steps,
  errors,
  /** Titles in the history. */
  operations: {
    sources: (sources: number) => count(sources, "source", "sources"),
    resolve: "Resolve a dispute",
    tidy: "Tidy merged pages",
    transcribe: (file: string) => `Transcribe ${file}`,
    saveAnswer: (name: string) => `Save the answer ${name}`,
    addPassages: (page: string) => `Add passages to ${page}`,
    add: (what: string) => `Add ${what}`,
    fix: (findings: number) => `Fix ${count(findings, "finding", "findings")}`,
    dismiss: (findings: number) => `Dismiss ${count(findings, "finding", "findings")}`,
    restore: (findings: number) => `Restore ${count(findings, "finding", "findings")}`,
    merge: (page: string, into: string) => `Merge ${page} into ${into}`,
    rename: (page: string) => `Rename ${page}`,
    split: (page: string) => `Split ${page}`,
    create: (page: string) => `Create ${page}`,
    rebuild: (page: string) => `Rebuild ${page}`,
  },
};
