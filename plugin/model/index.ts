// Reaches language models over HTTP. Nothing here may import `obsidian` or Node: the plugin and the CLI share it.
// Every failure is a CatenaError whose message names the cause and the next step, and never holds the key.
import type { ModelChoice, ModelReply, ModelRequest } from "../../pkg/catena";
import { CatenaError } from "../core/errors";
import type { Access, ModelInfo } from "./types";

export { PROVIDERS, isProvider, modelLabel, type ProviderInfo } from "./providers";
export type { Access, ModelInfo };

/** Sends one prompt and returns the model's raw text. */
export function complete(_request: ModelRequest, _access: Access): Promise<ModelReply> {
  return Promise.reject(new CatenaError("internal", "Providers are not built yet."));
}

/** The provider's chat models. `choice.name` may be empty. */
export function listModels(_choice: ModelChoice, _access: Access): Promise<ModelInfo[]> {
  return Promise.reject(new CatenaError("internal", "Providers are not built yet."));
}

/** Makes one tiny call with the chosen model, and returns a line that says it worked. */
export function testConnection(_choice: ModelChoice, _access: Access): Promise<string> {
  return Promise.reject(new CatenaError("internal", "Providers are not built yet."));
}
