// Sends one HTTP request: around CORS where it must, never to another address, and never waiting for ever.
import { CatenaError } from "../core/errors";
import type { Endpoint } from "./endpoint";
import { Interruption, Rejection, duration } from "./failure";

/** Origins that only the fallback reaches, by the `fetch` that failed on them. */
const shutOut = new WeakMap<typeof fetch, Set<string>>();

/** Posts `body`, or gets without one. Throws a Rejection for any status but success, and an Interruption if the line fails. */
export async function send(endpoint: Endpoint, url: string, headers: HeadersInit, body?: unknown): Promise<Response> {
  const address = new URL(url);
  endpoint.query.forEach((value, name) => address.searchParams.set(name, value));
  const sent: Record<string, string> = body === undefined ? {} : { "content-type": "application/json" };
  // Safari lists the SDK's `user-agent` in the preflight, which servers do not allow.
  new Headers(headers).forEach((value, name) => name === "user-agent" || (sent[name] = value));
  const watch = watchdog(endpoint, body === undefined);
  const init: RequestInit = {
    method: body === undefined ? "GET" : "POST",
    headers: sent,
    body: JSON.stringify(body),
    // A redirect would carry the key and the sources to an address that the user never gave.
    redirect: "manual",
    signal: watch.signal,
  };

  const through = async (transport: typeof fetch): Promise<Response> => {
    const response = await watch.guard("connecting", transport(address.href, init));
    if (!response.ok) {
      throw new Rejection(response.status, await watch.guard("reading", response.text()), response.headers);
    }
    return new Response(response.body && guarded(response.body, watch), { headers: response.headers });
  };

  const { fetch: direct, fallbackFetch } = endpoint.connection;
  const origins = shutOut.get(direct) ?? new Set();
  if (fallbackFetch && origins.has(address.origin)) return through(fallbackFetch);
  try {
    return await through(direct);
  } catch (thrown) {
    if (!fallbackFetch || !mayBeCors(thrown)) throw thrown;
    const response = await through(fallbackFetch);
    shutOut.set(direct, origins.add(address.origin));
    return response;
  }
}

/** A browser reports a block as it does a server that is down. Anthropic has its own, with status 401. */
function mayBeCors(thrown: unknown): boolean {
  if (thrown instanceof Rejection) return thrown.status === 401 && thrown.body.includes("CORS");
  return thrown instanceof Interruption && thrown.when === "connecting";
}

interface Watchdog {
  signal: AbortSignal;
  /** Waits for one step of the exchange, unless the user cancels or the server stays silent for too long. */
  guard<T>(when: Interruption["when"], step: Promise<T>): Promise<T>;
}

function watchdog({ connection, label, provider }: Endpoint, isLookUp: boolean): Watchdog {
  // A local model on a CPU can read a long prompt for many minutes before its first word.
  const minutes = provider === "ollama" || provider === "compatible" ? 60 : 10;
  const patience = isLookUp ? 30_000 : minutes * 60_000;
  const controller = new AbortController();
  const guard: Watchdog["guard"] = (when, step) =>
    new Promise((resolve, reject) => {
      const settle = (): void => {
        clearTimeout(timer);
        connection.signal?.removeEventListener("abort", cancel);
      };
      const stop = (error: CatenaError): void => {
        settle();
        reject(error);
        controller.abort();
      };
      const cancel = (): void => stop(new CatenaError("cancelled", "Cancelled."));
      const silence = `${label} sent nothing for ${duration(patience)}. Try again, or pick a faster model.`;
      const timer = setTimeout(() => stop(new CatenaError("unreachable", silence)), patience);
      connection.signal?.addEventListener("abort", cancel);
      step.then(resolve, (cause) => reject(new Interruption(when, cause))).then(settle, settle);
      if (connection.signal?.aborted) cancel();
    });
  return { signal: controller.signal, guard };
}

function guarded(body: ReadableStream<Uint8Array>, watch: Watchdog): ReadableStream<Uint8Array> {
  const reader = body.getReader();
  return new ReadableStream(
    {
      async pull(controller) {
        const { done, value } = await watch.guard("reading", reader.read());
        if (done) controller.close();
        else controller.enqueue(value);
      },
      cancel: () => reader.cancel().catch(() => undefined),
    },
    { highWaterMark: 0 },
  );
}

/** Safari cannot iterate over a stream by itself. Leaving the loop early closes the connection. */
export async function* itemsOf<T>(stream: ReadableStream<T>): AsyncGenerator<T> {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    reader.cancel().catch(() => undefined);
  }
}

export async function getJson<T>(endpoint: Endpoint, path: string, headers: HeadersInit): Promise<T> {
  const response = await send(endpoint, endpoint.url + path, headers);
  return JSON.parse(await readText(response)) as T;
}

/** Unlike `Response.text`, keeps the error that ended the stream. */
export async function readText(response: Response): Promise<string> {
  let text = "";
  for await (const piece of piecesOf(response)) text += piece;
  return text;
}

/** A response's text as it arrives, with characters whole. */
export async function* piecesOf({ body }: Response): AsyncGenerator<string> {
  if (!body) return;
  const decoder = new TextDecoder();
  for await (const bytes of itemsOf(body)) yield decoder.decode(bytes, { stream: true });
}
