// Gathers what the window does for the worker: files, state, keys and requests that CORS would block.
import { FileSystemAdapter, requestUrl, type App } from "obsidian";
import type { Provider, ServiceKey } from "../../pkg/catena";
import { mergesIn } from "../sources/merges";
import type { SharedServices } from "../worker/client";
import type { HttpRequest, HttpResponse } from "../worker/protocol";
import type { Holders } from "./holders";
import { networkServices } from "./network";
import { lentSystem } from "./node";
import { sourceServices } from "./sources";
import { StateFiles } from "./state-files";
import { VaultFiles } from "./vault-files";

export function createServices(
  app: App,
  stateFolder: string,
  holders: Holders,
  key: (name: Provider | ServiceKey) => string | undefined,
): SharedServices {
  const files = new VaultFiles(app);
  const state = new StateFiles(app.vault.adapter, stateFolder);
  return {
    ...sourceServices(app.vault.adapter),
    network: (signal) => networkServices(key, signal),
    list: () => files.list(),
    read: (paths) => files.read(paths),
    write: (path, expected, text) => files.write(path, expected, text),
    isReadOnly: async (path) => files.isReadOnly(path),
    async merges(folder, known) {
      const [system, { adapter }] = [lentSystem(), app.vault];
      return system && adapter instanceof FileSystemAdapter
        ? mergesIn(system, adapter.getBasePath(), folder, known)
        : [];
    },
    readState: (name) => state.read(name),
    writeState: (name, bytes) => state.write(name, bytes),
    listState: (folder) => state.list(folder),
    async isAlive(holder) {
      const alive = holders.isAlive(holder);
      if (alive && !holders.isOurs(holder)) files.expectOutsideChanges();
      return alive;
    },
    key: async (provider) => key(provider),
    requestUrl: send,
  };
}

async function send(request: HttpRequest): Promise<HttpResponse> {
  const contentType = request.headers["content-type"];
  const { status, headers, arrayBuffer } = await requestUrl({ ...request, contentType, throw: false });
  return { status, headers, body: arrayBuffer };
}
