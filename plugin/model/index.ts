// Reaches language models over HTTP. Nothing here may import `obsidian` or Node: the plugin and the CLI share it.
// Every failure is a CatenaError whose message names the cause and the next step, and never holds the key.
import type { ModelChoice, ModelLimits, ModelReply, ModelRequest } from "../../pkg/catena";
import { CatenaError } from "../core/errors";
import type { ProviderAdapter } from "./adapter";
import { resolveEndpoint, type Endpoint } from "./endpoint";
import { tokenCount } from "./limits";
import { negotiate } from "./negotiate";
import { withRetries } from "./retry";
import type { Connection, ModelInfo } from "./types";

export { PROVIDERS, isProgram, isProvider, modelLabel, type ProviderInfo } from "./providers";
export type { Connection, ModelInfo };

/** Loaded on first use, so that the SDK costs nothing at start-up. */
const ADAPTERS: Record<Endpoint["provider"], () => Promise<{ adapter: ProviderAdapter }>> = {
  anthropic: () => import("./anthropic"),
  google: () => import("./google"),
  ollama: () => import("./ollama"),
  openai: () => import("./openai"),
  openrouter: () => import("./openai"),
  compatible: () => import("./openai"),
};

/** Sends one prompt or conversation, and returns the model's raw reply. */
export async function complete(request: ModelRequest, connection: Connection): Promise<ModelReply> {
  const endpoint = resolveEndpoint(request.model, connection);
  if (!endpoint.model) throw new CatenaError("settings", "The model has no name. Pick one from the provider's list.");
  const { adapter } = await ADAPTERS[endpoint.provider]();
  return negotiate(adapter, endpoint, request);
}

/** The provider's chat models. `choice.name` may be empty. */
export async function listModels(choice: ModelChoice, connection: Connection): Promise<ModelInfo[]> {
  if (choice.provider === "builtin") return [];
  const endpoint = resolveEndpoint(choice, connection);
  const { adapter } = await ADAPTERS[endpoint.provider]();
  return withRetries(endpoint, () => adapter.list(endpoint));
}

/**
 * What the server lists about the chosen model, or `null` if it cannot be asked: a call then says why.
 * It throws only for a server that answers and must not be used.
 */
export async function describeModel(choice: ModelChoice, connection: Connection): Promise<ModelLimits | null> {
  let isChecking = false;
  try {
    const endpoint = resolveEndpoint(choice, connection);
    const { adapter } = await ADAPTERS[endpoint.provider]();
    const name = endpoint.model.replace(/^models\//, "");
    const listed = adapter.describe
      ? await adapter.describe(endpoint)
      : (await adapter.list(endpoint)).find((model) => model.name === name);
    isChecking = true;
    await adapter.check?.(endpoint);
    return wellFormed(listed ?? {});
  } catch (thrown) {
    if (isChecking && thrown instanceof CatenaError) throw thrown;
    return null;
  }
}

function wellFormed(limits: ModelLimits): ModelLimits {
  const flag = (value: unknown): boolean | undefined => (typeof value === "boolean" ? value : undefined);
  return {
    context: tokenCount(limits.context),
    output: tokenCount(limits.output),
    tools: flag(limits.tools),
    pictures: flag(limits.pictures),
    thinks: flag(limits.thinks),
    remote: limits.remote,
    input_price: limits.input_price,
    output_price: limits.output_price,
  };
}
