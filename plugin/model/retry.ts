// Tries a call again as long as its failure deserves, waiting as long as the server asks.
import type { Endpoint } from "./endpoint";
import { Rejection, duration, explain } from "./failure";
import { paceOf, type Place } from "./pace";

/** A server that asks for more is reported instead, so that nobody watches a still progress bar. */
const LONGEST_WAIT = 120_000;

export async function withRetries<T>(endpoint: Endpoint, call: () => Promise<T>): Promise<T> {
  const { signal } = endpoint.connection;
  const pace = paceOf(`${endpoint.url} ${endpoint.model}`);
  for (let retried = 0; ;) {
    let place: Place | undefined;
    try {
      place = await pace.enter(signal);
      signal?.throwIfAborted();
      const result = await call();
      place.speedUp();
      return result;
    } catch (thrown) {
      const { error, retries, wait: asked } = explain(thrown, endpoint);
      const isLimited = error.code === "rate_limit";
      // Rate limits are counted by the minute, and a browser may be kept from reading `retry-after`.
      const wait = asked ?? (isLimited ? 2000 : 500) * 2 ** retried * (1 - Math.random() / 4);
      if (retried >= retries || wait > LONGEST_WAIT) throw error;
      // A try that our own other calls crowded out does not count.
      if (!isLimited || place?.wasAlone()) retried++;
      if (isLimited || isOverloaded(thrown)) place?.slowDown();
      const cause = isLimited ? "is limiting the rate of calls" : "did not answer";
      endpoint.connection.onRetry?.(`${endpoint.label} ${cause}. Trying again in ${duration(wait)}.`);
      // It keeps its place meanwhile, so that no other call runs into the same limit.
      await pause(wait, signal);
    } finally {
      place?.leave();
    }
  }
}

function isOverloaded(thrown: unknown): boolean {
  return thrown instanceof Rejection && (thrown.status === 503 || thrown.status === 529);
}

/** Ends early when the signal fires. */
export function pause(milliseconds: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      resolve();
    };
    const timer = setTimeout(end, signal?.aborted ? 0 : milliseconds);
    signal?.addEventListener("abort", end);
  });
}
