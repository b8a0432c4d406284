// Fetches a web page through the proxy that HTTPS_PROXY, HTTP_PROXY and NO_PROXY name.
import type { Host } from "../pkg/catena";
import { CatenaError } from "../plugin/core/errors";
import { isLoopback } from "../plugin/model/providers";
import { HEADERS, TIMEOUT_SECONDS, failure, lookUpAs, partsOf, readReply, type Access } from "../plugin/sources/web";

export function hasProxy(): boolean {
  return ["https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY"].some((name) => process.env[name]);
}

/** The core has checked the name's addresses. A direct connection goes to those, and a proxy looks the name up again. */
export function proxiedFetch(access: Access): Host["fetch"] {
  const cancelled = access.signal;
  return async (request) => {
    const { url, addresses, max_bytes } = request;
    const parts = partsOf(request, access);
    const { Agent, EnvHttpProxyAgent, fetch } = await import("undici");
    // A proxy cannot reach a service on this machine, and must not see what is sent to it.
    const isOwn = request.api && isLoopback(new URL(url));
    const dispatcher = new (isOwn ? Agent : EnvHttpProxyAgent)({ connect: { lookup: lookUpAs(addresses) } });
    const signal = AbortSignal.any([AbortSignal.timeout(TIMEOUT_SECONDS * 1000), ...(cancelled ? [cancelled] : [])]);
    try {
      const headers = { ...HEADERS, ...parts.headers };
      const reply = await fetch(url, { ...parts, headers, redirect: "manual", signal, dispatcher });
      return await readReply(reply as unknown as Response, max_bytes);
    } catch (thrown) {
      if (cancelled?.aborted) throw new CatenaError("cancelled", "Cancelled.");
      throw failure(((thrown as Error).cause ?? thrown) as Error);
    } finally {
      await dispatcher.destroy();
    }
  };
}
