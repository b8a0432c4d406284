// The settings of one run: what the plugin saved, overruled by the options. The core checks their types.
import { join } from "node:path";
import type { ModelChoice, Settings, WebSearch } from "../pkg/catena";
import { textOfFile } from "../plugin/core/core";
import { CatenaError } from "../plugin/core/errors";
import { PROVIDERS, isProvider } from "../plugin/model";
import type { Options } from "./command.mts";
import type { Flags } from "./flags.mts";
import type { VaultFolder } from "./vault.mts";

const PROVIDER_NAMES = Object.keys(PROVIDERS).filter((name) => name !== "builtin");

export const MODEL_OPTIONS: Options = {
  model: { value: "MODEL", help: `builtin, or PROVIDER:NAME with ${PROVIDER_NAMES.join(", ")}` },
  "base-url": { value: "URL", help: "The server's address, where it is not the provider's usual one" },
  context: { value: "TOKENS", help: "The model's context, where its server lists none or less is to be used" },
  effort: { value: "LEVEL", help: "How much the model thinks: low (the default), medium, high or auto" },
  judge: { value: "MODEL", help: "A second model that checks each sentence against its quotes, or none" },
  concurrency: { value: "N", help: "Model calls at a time" },
  "max-tokens": { value: "N", help: "Stop at this many tokens, in and out" },
  "max-cost": { value: "AMOUNT", help: "Stop at this cost, by the model's prices" },
  "input-price": { value: "AMOUNT", help: "The price of a million input tokens" },
  "output-price": { value: "AMOUNT", help: "The price of a million output tokens" },
};

export function savedSettings(vault: VaultFolder): Settings {
  const bytes = vault.readState("data.json") ?? new Uint8Array();
  let fault = "it is not a JSON object";
  try {
    const saved = JSON.parse(textOfFile("it", bytes).trim() || "{}") as unknown;
    if (typeof saved === "object" && !Array.isArray(saved)) return saved ?? {};
  } catch (thrown) {
    fault = (thrown as Error).message;
  }
  const file = join(vault.stateFolder, "data.json");
  throw new CatenaError("settings", `The settings in ${file} cannot be read (${fault}). Correct or delete the file.`);
}

export function withFlags(saved: Required<Settings>, flags: Flags, asks = false): Required<Settings> {
  const named = flags.text("model");
  const chosen = named ? choose("model", named, [saved.model, saved.ask_model]) : saved.model;
  const overruled = (choice: ModelChoice): ModelChoice => ({
    ...choice,
    base_url: flags.text("base-url") ?? choice.base_url,
    context: flags.count("context", 1) ?? choice.context,
    effort: flags.oneOf("effort", ["low", "medium", "high", "auto"]) ?? choice.effort,
    input_price: flags.amount("input-price") ?? choice.input_price,
    output_price: flags.amount("output-price") ?? choice.output_price,
  });
  // The options describe the model that the command is for. Another must not be sent to its address, with its key.
  const asking = asks && !named && saved.ask_model ? overruled(saved.ask_model) : null;
  const model = chosen && (asking ? chosen : overruled(chosen));
  const maxCost = flags.amount("max-cost");
  const paid = asking ?? model;
  const needsPrices = paid && paid.provider !== "builtin" && !PROVIDERS[paid.provider]?.listsPrices;
  if (maxCost && needsPrices && !paid.input_price && !paid.output_price) {
    throw new CatenaError("usage", "--max-cost needs the model's prices. Give --input-price and --output-price.");
  }
  return {
    ...saved,
    model,
    ask_model: asking,
    judge: judgeFor(flags.text("judge"), saved, model),
    concurrency: flags.count("concurrency", 1) ?? saved.concurrency,
    max_tokens: flags.count("max-tokens") ?? saved.max_tokens,
    max_cost: maxCost ?? saved.max_cost,
    web_search: searchFor(flags, saved.web_search),
  };
}

/** An address is kept only for the same service, whose key it gets. */
function searchFor(flags: Flags, saved: WebSearch | null): WebSearch | null {
  const service = flags.oneOf("search", ["searxng", "tavily"]) ?? saved?.service;
  const base_url = flags.text("search-url") ?? (service === saved?.service ? saved?.base_url : undefined);
  return service ? { service, base_url } : null;
}

function judgeFor(named: string | undefined, saved: Required<Settings>, model: ModelChoice | null): ModelChoice | null {
  if (named === undefined) return saved.judge;
  return named === "none" ? null : choose("judge", named, [model, saved.judge]);
}

/** An address is kept only for the same provider, whose key it gets; a context and prices only for the same model. */
export function choose(option: string, text: string, known: (ModelChoice | null)[]): ModelChoice {
  const [prefix = "", ...rest] = text.split(":");
  const provider = prefix.toLowerCase();
  const name = rest.join(":");
  if (!isProvider(provider) || (provider === "builtin") !== (name === "")) {
    const wanted = `builtin or PROVIDER:NAME, where PROVIDER is one of ${PROVIDER_NAMES.join(", ")}`;
    throw new CatenaError("usage", `--${option} takes ${wanted}; not "${text}".`);
  }
  const kin = known.filter((choice) => choice?.provider === provider);
  return (
    kin.find((choice) => choice?.name === name) ?? {
      provider,
      name,
      base_url: kin[0]?.base_url,
      workspace: kin[0]?.workspace,
    }
  );
}
