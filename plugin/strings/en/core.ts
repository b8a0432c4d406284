// Words for the core's codes. In English the core's own sentences are shown instead; see ../from-core.ts.
import type { ErrorCode, Step } from "../../../pkg/catena";

const steps: Record<Step, string> = {
  index: "Indexing",
  read: "Reading",
  transcribe: "Transcribing",
  plan: "Planning",
  write: "Writing",
  check: "Checking",
  answer: "Answering",
  review: "Waiting for your review",
  apply: "Saving",
  overview: "Writing the overview",
  graph: "Mapping the wiki",
  done: "Done",
};

const errors = {
  cancelled: "The operation was cancelled.",
  auth: "The provider refused the key.",
  credit: "The account is out of credit.",
  rate_limit: "The provider is limiting the rate of calls.",
  unreachable: "The server cannot be reached.",
  unknown_model: "The provider has no such model.",
  provider: "The provider reported an error.",
  refusal: "The model refused to answer.",
  context_overflow: "The text does not fit the model's context.",
  cut_off: "The model's reply was cut off.",
} satisfies Partial<Record<ErrorCode, string>>;

export const core = { steps, errors };
