// What kind of failure a provider's reason is. Only a translation shows these; see ../from-core.ts.
import type { ErrorCode } from "../../../pkg/catena";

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

export const core = { errors };
