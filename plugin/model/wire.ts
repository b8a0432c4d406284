// What each wire format offers to the rest of this folder.
import type { ModelRequest } from "../../pkg/catena";
import type { Endpoint } from "./endpoint";
import type { ModelInfo } from "./types";

export interface Wire {
  call(endpoint: Endpoint, request: ModelRequest, manner: Manner): Promise<Answer>;
  list(endpoint: Endpoint): Promise<ModelInfo[]>;
  /** Throws if the server answers but should not be used. */
  check?(endpoint: Endpoint): Promise<void>;
}

/** How an endpoint wants to be asked. */
export interface Manner {
  format: "schema" | "json" | "text";
  stream: boolean;
  /** Fields of the request that it has rejected. */
  without: string[];
}

export interface Answer {
  text: string;
  /** Why the reply ended, in the provider's own word; none if the stream just stopped. */
  finish: string | undefined;
  /** Set where the model or a filter declined, to its explanation. */
  refused?: string;
  inputTokens: number;
  outputTokens: number;
}
