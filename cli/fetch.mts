// `fetch` for the calls to models, through the proxy that HTTPS_PROXY, HTTP_PROXY and NO_PROXY name.
import type { Dispatcher, RequestInit } from "undici";
import { isLoopback } from "../plugin/model/providers";

/** A local model on a CPU can spend more than undici's five minutes reading its prompt. plugin/model keeps the time. */
const PATIENT = { headersTimeout: 0, bodyTimeout: 0 };
let direct: Dispatcher | undefined;
let proxied: Dispatcher | undefined;

export const patientFetch: typeof fetch = async (url, init = {}) => {
  const undici = await import("undici");
  // A proxy cannot reach this machine's own servers, and must not see what is sent to them.
  const dispatcher = isLoopback(new URL(url as string))
    ? (direct ??= new undici.Agent(PATIENT))
    : (proxied ??= new undici.EnvHttpProxyAgent(PATIENT));
  const headers = { "user-agent": "catena-wiki", ...(init.headers as Record<string, string>) };
  return undici.fetch(url as string, { ...(init as RequestInit), headers, dispatcher }) as unknown as Response;
};
