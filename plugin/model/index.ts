// Reaches language models over HTTP. Nothing here may import `obsidian` or Node: the plugin and the CLI share it.
// Every failure is a CatenaError whose message names the cause and the next step, and never holds the key.
import type { ModelChoice, ModelReply, ModelRequest } from "../../pkg/catena";
import { CatenaError } from "../core/errors";
import { resolveEndpoint, type Endpoint } from "./endpoint";
import { negotiate } from "./negotiate";
import { withRetries } from "./retry";
import type { Access, ModelInfo } from "./types";
import type { Wire } from "./wire";

export { PROVIDERS, isProvider, modelLabel, type ProviderInfo } from "./providers";
export type { Access, ModelInfo };

/** Loaded on first use, so that the SDK costs nothing at start-up. */
const WIRES: Record<Endpoint["provider"], () => Promise<{ wire: Wire }>> = {
  anthropic: () => import("./anthropic"),
  google: () => import("./google"),
  ollama: () => import("./ollama"),
  openai: () => import("./openai"),
  openrouter: () => import("./openai"),
  compatible: () => import("./openai"),
};

/** Sends one prompt and returns the model's raw text. */
export async function complete(request: ModelRequest, access: Access): Promise<ModelReply> {
  const endpoint = resolveEndpoint(request.model, access);
  if (!endpoint.model) throw new CatenaError("settings", "The model has no name. Pick one from the provider's list.");
  const { wire } = await WIRES[endpoint.provider]();
  return negotiate(wire, endpoint, request);
}

/** The provider's chat models. `choice.name` may be empty. */
export async function listModels(choice: ModelChoice, access: Access): Promise<ModelInfo[]> {
  if (choice.provider === "builtin") return [];
  const endpoint = resolveEndpoint(choice, access);
  const { wire } = await WIRES[endpoint.provider]();
  return withRetries(endpoint, () => wire.list(endpoint));
}

/** Makes one tiny call with the chosen model, and returns a line that says it worked. */
export async function testConnection(choice: ModelChoice, access: Access): Promise<string> {
  if (choice.provider === "builtin") return "The built-in model needs no connection.";
  const started = Date.now();
  await complete(
    {
      model: choice,
      task: "test",
      system: "",
      prompt: 'Reply with this JSON: {"ok": true}',
      schema: {
        type: "object",
        properties: { ok: { type: "boolean" } },
        required: ["ok"],
        additionalProperties: false,
      },
      context_tokens: choice.context ?? 8192,
      max_output_tokens: 64,
    },
    access,
  );
  const seconds = ((Date.now() - started) / 1000).toFixed(1);
  const endpoint = resolveEndpoint(choice, access);
  const { wire } = await WIRES[endpoint.provider]();
  await withRetries(endpoint, async () => wire.check?.(endpoint));
  return `Connected: ${endpoint.model} answered in ${seconds} s.`;
}
