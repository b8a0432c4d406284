// Tries a call again as long as its failure deserves, waiting as long as the server asks.
import type { Endpoint } from "./endpoint";
import { duration, explain } from "./failure";

/** A server that asks for more is reported instead, so that nobody watches a still progress bar. */
const LONGEST_WAIT = 120_000;

export async function withRetries<T>(endpoint: Endpoint, call: () => Promise<T>): Promise<T> {
  const { access } = endpoint;
  for (let retried = 0; ; retried++) {
    try {
      access.signal?.throwIfAborted();
      return await call();
    } catch (thrown) {
      const { error, retries, wait: asked } = explain(thrown, endpoint);
      // Rate limits are counted by the minute, and a browser may be kept from reading `retry-after`.
      const first = error.code === "rate_limit" ? 2000 : 500;
      const wait = asked ?? first * 2 ** retried * (1 - Math.random() / 4);
      if (retried >= retries || wait > LONGEST_WAIT) throw error;
      const cause = error.code === "rate_limit" ? "is limiting the rate of calls" : "did not answer";
      access.onRetry?.(`${endpoint.label} ${cause}. Trying again in ${duration(wait)}.`);
      await pause(wait, access.signal);
    }
  }
}

/** Ends early when the signal fires. */
function pause(milliseconds: number, signal?: AbortSignal): Promise<void> {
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
