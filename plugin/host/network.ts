// The web and git for one operation, whose cancelling ends every request at once.
import { requestUrl } from "obsidian";
import type { FetchReply, FetchRequest, ServiceKey } from "../../pkg/catena";
import { CatenaError } from "../core/errors";
import { nodeGit, type Git } from "../sources/git";
import {
  browserWeb,
  failure,
  nodeWeb,
  partsOf,
  tooLarge,
  unlessCancelled,
  type Access,
  type Web,
} from "../sources/web";
import { t } from "../strings";
import { lentNetwork, lentSystem } from "./node";

export type NetworkServices = Web & Git;

export function networkServices(
  key: (service: ServiceKey) => string | undefined,
  signal: AbortSignal,
): NetworkServices {
  const access: Access = { signal, key: (service) => ({ key: key(service), missing: t.follow.needsKey[service] }) };
  const web = (): Web => {
    const modules = lentNetwork();
    if (modules) return nodeWeb(() => Promise.resolve(modules), access);
    const browser = browserWeb((url, init) => window.fetch(url, init), signal);
    return { ...browser, fetch: (request) => (request.api ? callService(request, access) : browser.fetch(request)) };
  };
  const system = async () => {
    const lent = lentSystem();
    if (!lent) throw new CatenaError("usage", t.follow.needsComputer);
    return lent;
  };
  return {
    lookUp: (name) => web().lookUp(name),
    fetch: (request) => web().fetch(request),
    ...nodeGit(system, signal),
  };
}

/** These services allow no browser, and a person chose them, so on a phone Obsidian makes the request. */
async function callService(request: FetchRequest, access: Access): Promise<[FetchReply, Uint8Array]> {
  const parts = partsOf(request, access);
  const sent = requestUrl({ url: request.url, ...parts, contentType: parts.headers["content-type"], throw: false });
  const { status, arrayBuffer } = await unlessCancelled(access.signal, sent).catch((thrown: Error) => {
    throw failure(thrown);
  });
  if (arrayBuffer.byteLength > request.max_bytes) throw tooLarge(request.max_bytes);
  return [{ status, content_type: null, location: null }, new Uint8Array(arrayBuffer)];
}
