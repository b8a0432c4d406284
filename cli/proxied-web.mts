// Fetches a web page through the proxy that HTTPS_PROXY, HTTP_PROXY and NO_PROXY name.
import type { Host } from "../pkg/catena";
import { CatenaError } from "../plugin/core/errors";
import { HEADERS, TIMEOUT_SECONDS, failure, lookUpAs, readReply } from "../plugin/sources/web";

export function hasProxy(): boolean {
  return ["https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY"].some((name) => process.env[name]);
}

/** The core has checked the name's addresses. A direct connection goes to those, and a proxy looks the name up again. */
export function proxiedFetch(cancelled?: AbortSignal): Host["fetch"] {
  return async ({ url, addresses, max_bytes }) => {
    const { EnvHttpProxyAgent, fetch } = await import("undici");
    const dispatcher = new EnvHttpProxyAgent({ connect: { lookup: lookUpAs(addresses) } });
    const signal = AbortSignal.any([AbortSignal.timeout(TIMEOUT_SECONDS * 1000), ...(cancelled ? [cancelled] : [])]);
    try {
      const reply = await fetch(url, { headers: HEADERS, redirect: "manual", signal, dispatcher });
      return await readReply(reply as unknown as Response, max_bytes);
    } catch (thrown) {
      if (cancelled?.aborted) throw new CatenaError("cancelled", "Cancelled.");
      throw failure(((thrown as Error).cause ?? thrown) as Error);
    } finally {
      await dispatcher.destroy();
    }
  };
}
