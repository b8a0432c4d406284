// What a caller lends to the providers, and what they tell about their models.
import type { ModelEvent, ModelLimits } from "../../pkg/catena";

/** How the host reaches a provider, and how it hears of a call's course. */
export interface Connection {
  key?: string;
  /** The caller is the command line, so a message may name an environment variable or an option. */
  isCommandLine?: boolean;
  /** The same function for every call: what CORS blocks is remembered by it. */
  fetch: typeof fetch;
  /** A transport that buffers and sends no `Origin` (Obsidian's `requestUrl`), for servers that CORS shuts out. */
  fallbackFetch?: typeof fetch;
  signal?: AbortSignal;
  /** Gets what the core must know before the call ends, or although it fails. */
  onEvent?(event: ModelEvent): void;
  /** Gets the reply as it arrives. A call that is tried again starts its text again. */
  onText?(delta: string): void;
  /** Hears of a wait before another try, in a line for people. */
  onRetry?(message: string): void;
}

/** One entry of a provider's list of models. */
export interface ModelInfo extends ModelLimits {
  /** What goes into `ModelChoice.name`. */
  name: string;
  label: string;
}
