// Looks for a model server on this computer. Each is asked only for its list of models, and gets no key.
import { Platform } from "obsidian";
import type { Provider } from "../../pkg/catena";
import type { Catena } from "../catena";
import { PROVIDERS } from "../model/providers";
import type { ModelInfo } from "../model/types";

export interface LocalServer {
  name: string;
  provider: Provider;
  url: string;
}

export interface FoundServer extends LocalServer {
  models: ModelInfo[];
}

/** A list of `LocalServer` that this device looks at instead of the usual ones. */
const OTHER_ADDRESSES = "catena-wiki-local-servers";
const USUAL: LocalServer[] = [
  { name: "Ollama", provider: "ollama", url: PROVIDERS.ollama.defaultUrl },
  { name: "LM Studio", provider: "compatible", url: "http://localhost:1234/v1" },
];

/** A phone runs no such server. */
export function canHaveLocalServers(): boolean {
  return Platform.isDesktopApp;
}

export async function findLocalServers({ app, core }: Catena, signal: AbortSignal): Promise<FoundServer[]> {
  const servers = (app.loadLocalStorage(OTHER_ADDRESSES) as LocalServer[] | null) ?? USUAL;
  const ask = (server: LocalServer): Promise<FoundServer[]> =>
    core.call("find_server", { provider: server.provider, base_url: server.url }, { signal }).then(
      (models) => [{ ...server, models }],
      () => [],
    );
  return (await Promise.all(servers.map(ask))).flat();
}
