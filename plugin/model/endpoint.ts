// Turns a choice of model into an address and a key, refusing what could not work before anything is sent.
import type { ModelChoice, Provider } from "../../pkg/catena";
import { CatenaError } from "../core/errors";
import { PROVIDERS, isProgram, type Program } from "./providers";
import type { Connection } from "./types";

export interface Endpoint {
  provider: Exclude<Provider, "builtin" | Program>;
  model: string;
  /** Without a trailing slash or a query. */
  url: string;
  /** What followed `?` in the base URL, which some gateways want on every request. */
  query: URLSearchParams;
  key: string | undefined;
  /** Anthropic's, for a key that is not tied to one. */
  workspace: string | undefined;
  /** Names the server at the start of a sentence. */
  label: string;
  connection: Connection;
}

export function resolveEndpoint(choice: ModelChoice, connection: Connection): Endpoint {
  const { provider } = choice;
  const info = PROVIDERS[provider];
  if (provider === "builtin" || isProgram(provider))
    throw new CatenaError("usage", `${info.label} has no server to call.`);
  const address = parseAddress(choice.base_url?.trim() || info.defaultUrl);
  const url = address.origin + apiPath(provider, address.pathname);

  const key = connection.key?.trim() || undefined;
  // A gateway at another address may do without the provider's key.
  if (!key && info.needsKey && url === info.defaultUrl) {
    throw new CatenaError(
      "settings",
      `${info.label} needs an API key. Enter it ${whereKeyGoes({ provider, connection })}.`,
    );
  }
  // Headers would refuse it with a message that spells the key out.
  if (key && !/^[!-~]+$/.test(key)) {
    const message = `The API key holds a space or a special character. Copy it again ${whereKeyGoes({ provider, connection })}.`;
    throw new CatenaError("settings", message);
  }
  const workspace = choice.workspace?.trim() || undefined;
  if (workspace && !/^[\w-]+$/.test(workspace)) {
    throw new CatenaError("settings", "The workspace ID holds a space or a special character. Copy it again.");
  }
  const label = provider === "compatible" ? `The server at ${address.host}` : info.label;
  return {
    provider,
    model: choice.name?.trim() ?? "",
    url,
    query: address.searchParams,
    key,
    workspace,
    label,
    connection,
  };
}

export function whereKeyGoes({ provider, connection }: Pick<Endpoint, "provider" | "connection">): string {
  return connection.isCommandLine ? `in ${PROVIDERS[provider].keyVariable}` : "in the plugin's settings";
}

export function bearer({ key }: Endpoint): Record<string, string> {
  return key ? { authorization: `Bearer ${key}` } : {};
}

function parseAddress(text: string): URL {
  const example = "such as http://localhost:1234/v1";
  if (!text) throw new CatenaError("settings", `An OpenAI-compatible server needs a base URL. Give one, ${example}.`);
  let address: URL | undefined;
  try {
    address = new URL(text);
  } catch {
    // Refused below, like any other address that is not HTTP.
  }
  if (address?.protocol !== "http:" && address?.protocol !== "https:") {
    throw new CatenaError("settings", `The base URL is not an http or https address. Give one ${example}.`);
  }
  if (address.username || address.password) {
    throw new CatenaError("settings", "The base URL holds a password. Take it out, and give it as the API key.");
  }
  return address;
}

/** People paste whichever address their provider's page shows: the host alone, or a whole endpoint. */
function apiPath(provider: Endpoint["provider"], pathname: string): string {
  const path = pathname.replace(/\/+$/, "");
  if (provider === "ollama") return path.replace(/\/(v1(\/chat\/completions)?|api(\/chat)?)$/, "");
  const base = path.replace(/\/(chat\/completions|messages|models)$/, "");
  if (provider === "anthropic") return base.endsWith("/v1") ? base : `${base}/v1`;
  if (base || provider === "compatible") return base;
  return new URL(PROVIDERS[provider].defaultUrl).pathname;
}
