import type { CoreError, ErrorCode } from "../../pkg/catena";

/** A failure with one of the core's codes. Hosts throw it, and operations reject with it. */
export class CatenaError extends Error implements CoreError {
  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}
