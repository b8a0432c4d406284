// What each provider's API offers to the rest of this folder.
import type { ModelLimits, ModelRequest } from "../../pkg/catena";
import type { Draft } from "./draft";
import type { Endpoint } from "./endpoint";
import type { ModelInfo } from "./types";

export interface ProviderAdapter {
  /** Makes one request, and fills `draft` as the reply arrives. */
  call(endpoint: Endpoint, request: ModelRequest, mode: RequestMode, draft: Draft): Promise<void>;
  list(endpoint: Endpoint): Promise<ModelInfo[]>;
  /** The limits of the endpoint's model, where the list does not have them all. */
  describe?(endpoint: Endpoint): Promise<ModelLimits | undefined>;
  /** Throws if the server answers but should not be used. */
  check?(endpoint: Endpoint): Promise<void>;
}

/** How an endpoint wants to be asked. */
export interface RequestMode {
  format: "schema" | "json" | "text";
  stream: boolean;
  /** OpenAI's Responses API, in place of Chat Completions. */
  responses: boolean;
  /** Fields of the request that it has rejected. */
  without: string[];
}
