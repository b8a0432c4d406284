// What a caller lends to the providers, and what they tell about their models.

export interface Access {
  key?: string;
  fetch: typeof fetch;
  /** A transport that buffers and sends no `Origin` (Obsidian's `requestUrl`), for servers that CORS shuts out. */
  fallbackFetch?: typeof fetch;
  signal?: AbortSignal;
  /** Gets the reply as it arrives. A call that is tried again starts its text again. */
  onText?(delta: string): void;
  /** Hears of a wait before another try, in a line for people. */
  onRetry?(message: string): void;
}

export interface ModelInfo {
  /** What goes into `ModelChoice.name`. */
  name: string;
  label: string;
  /** The context in tokens, where the provider tells it. */
  context?: number;
  /** A local server hands its calls on to a cloud. */
  remote?: boolean;
}
