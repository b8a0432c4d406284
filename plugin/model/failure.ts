// Reads what a server said when it failed: which error that is for a person, and whether another try could help.
import type { ErrorCode } from "../../pkg/catena";
import { CatenaError } from "../core/errors";
import { whereKeyGoes, type Endpoint } from "./endpoint";

/** A server's failure, in a response's status or in the middle of a stream. */
export class Rejection extends Error {
  /** The whole body, for matching: providers name the cause in many different fields. */
  readonly body: string;

  constructor(
    readonly status: number,
    body: unknown,
    readonly headers: Headers = new Headers(),
  ) {
    const text = typeof body === "string" ? body : JSON.stringify(body);
    super(explanationIn(text));
    this.body = text;
  }

  /** An `error` that came under status 200. */
  static within(reply: unknown): Rejection | undefined {
    const error = (reply as { error?: { code?: unknown; type?: string } | string } | null)?.error;
    if (!error) return undefined;
    const { code, type = "" } = typeof error === "string" ? {} : error;
    const status = Number(code) >= 400 && Number(code) < 600 ? Number(code) : (STATUS_OF_TYPE[type] ?? 500);
    return new Rejection(status, reply);
  }
}

/** The connection failed, or ended before the reply did. */
export class Interruption extends Error {
  constructor(
    readonly when: "connecting" | "reading",
    cause?: unknown,
  ) {
    // Node's `fetch` says only "fetch failed", and has the reason as its cause.
    const reason = (cause as Error | undefined)?.cause ?? cause;
    const { code, message = "" } = (reason ?? {}) as { code?: unknown; message?: string };
    super(typeof code === "string" ? code : message);
  }
}

export interface Failure {
  error: CatenaError;
  /** How many more tries it deserves in all. */
  retries: number;
  /** The wait that the server asked for, in milliseconds. */
  wait?: number;
}

const STATUS_OF_TYPE: Record<string, number> = {
  invalid_request_error: 400,
  authentication_error: 401,
  billing_error: 402,
  rate_limit_error: 429,
};
const NO_CREDIT =
  /insufficient_quota|credit.balance|spend.limit|usage.limits?|billing_error|insufficient (credits?|balance|funds)/i;
const BAD_KEY = /API_KEY_INVALID|invalid_api_key|API key (not valid|expired)/i;
const TOO_LONG =
  /context.(length|size|window)|prompt is too long|input (length|token count).*exceeds|too many tokens|request_too_large|\bn_ctx\b/i;
const NO_MODEL = /model_not_found|not a valid model|(invalid|unknown) model|model.{0,80}(not found|not exist)/i;
const MODERATED = /flagged|content.(filter|policy)|moderation/i;

export function explain(thrown: unknown, endpoint: Endpoint): Failure {
  if (endpoint.connection.signal?.aborted) return { error: new CatenaError("cancelled", "Cancelled."), retries: 0 };
  if (thrown instanceof CatenaError) return { error: thrown, retries: 0 };
  if (thrown instanceof Rejection) return explainRejection(thrown, endpoint);
  if (thrown instanceof Interruption) return { error: explainInterruption(thrown, endpoint), retries: 2 };
  return { error: notAnApi(endpoint), retries: 0 };
}

export function notAnApi({ label, url }: Endpoint): CatenaError {
  const message = `${label} sent an answer that cannot be read. Check that ${url} is the base URL of its API.`;
  return new CatenaError("provider", message);
}

export function refusal(endpoint: Endpoint, reason: string): CatenaError {
  const message = `${endpoint.model} declined to answer${aside(reason, endpoint)}. Try another model for this text.`;
  return new CatenaError("refusal", message);
}

export function overflow(endpoint: Endpoint, detail: string): CatenaError {
  const cause = `The prompt does not fit the context of ${endpoint.model}${aside(detail, endpoint)}.`;
  return new CatenaError("context_overflow", `${cause} Set the context size to what the model really has.`);
}

/** A server's words in brackets: on one line, short, and without the key, which some servers echo. */
export function aside(words: string, { key }: { key?: string }): string {
  const line = (key ? words.replaceAll(key, "[key]") : words).replace(/[\s\p{Cc}]+/gu, " ").trim();
  return line ? ` (${line.length > 300 ? `${line.slice(0, 300).replace(/[\ud800-\udbff]$/, "")}…` : line})` : "";
}

function explainInterruption({ when, message }: Interruption, endpoint: Endpoint): CatenaError {
  const { label, url, provider } = endpoint;
  const detail = aside(message, endpoint);
  if (when === "reading") {
    return new CatenaError("unreachable", `${label} broke off its reply${detail}. Check the connection and try again.`);
  }
  const step =
    provider === "ollama"
      ? 'Start it with "ollama serve", or correct the base URL.'
      : provider === "compatible"
        ? "Start the server, or correct the base URL."
        : "Check your connection and the base URL, and try again.";
  const name = provider === "compatible" ? "The server" : label;
  return new CatenaError("unreachable", `${name} cannot be reached at ${url}${detail}. ${step}`);
}

function explainRejection(rejection: Rejection, endpoint: Endpoint): Failure {
  const { status, body, headers, message } = rejection;
  const { label, model, provider, url } = endpoint;
  const wait = requestedWait(rejection);
  const fail = (code: ErrorCode, cause: string, step: string, retries = 0): Failure => ({
    error: new CatenaError(code, `${label} ${cause}${aside(message, endpoint)}. ${step}`),
    retries: { true: Math.max(retries, 2), false: 0 }[headers.get("x-should-retry") ?? ""] ?? retries,
    wait,
  });

  if (body.includes("anthropic-workspace-id")) {
    const where = endpoint.connection.isCommandLine ? "in ANTHROPIC_WORKSPACE_ID" : "in the plugin's settings";
    return fail(
      "settings",
      "needs a valid workspace ID with this key",
      `Copy it from the Claude Console, and enter it ${where}.`,
    );
  }
  if (status === 429 && /\blimit: 0\b/.test(body)) {
    return fail(
      "credit",
      `gives this key no quota for ${model}`,
      "It is not on the free tier: turn on billing, or pick another model.",
    );
  }
  if (status === 402 || NO_CREDIT.test(body)) {
    return fail("credit", "has no credit left for this key", "Add credit or raise the spending limit, and try again.");
  }
  if (status === 401 && body.includes("CORS")) {
    return fail("auth", "takes no calls from a browser with this key", "Use the command line or another key.");
  }
  if (status < 500 && MODERATED.test(body)) return { error: refusal(endpoint, message), retries: 0 };
  if (status === 401 || status === 403 || BAD_KEY.test(body)) {
    return endpoint.key
      ? fail("auth", "rejected the API key", `Check it ${whereKeyGoes(endpoint)}.`)
      : fail("auth", "wants an API key", `Enter it ${whereKeyGoes(endpoint)}.`);
  }
  if (status === 429) {
    if (body.includes("PerDay")) return fail("rate_limit", "says today's quota is used up", "Go on tomorrow.");
    const later = wait ? `in ${duration(wait)}` : "later";
    return fail("rate_limit", "is limiting the rate of calls", `Try again ${later}, or with fewer at a time.`, 5);
  }
  if (status === 413 || TOO_LONG.test(body)) return { error: overflow(endpoint, message), retries: 0 };
  if (model && status < 500 && (NO_MODEL.test(body) || (status === 404 && /model|endpoints/i.test(message)))) {
    const step = provider === "ollama" ? `Run "ollama pull ${model}", or pick another.` : "Pick one from its list.";
    return fail("unknown_model", `has no model called ${model}`, step);
  }
  if (status === 404 || status === 405) {
    return fail("settings", `has no API at ${url}`, "Check the base URL: most end in /v1.");
  }
  if (status < 400) return fail("settings", `redirects ${url}`, "Give the address it leads to as the base URL.");
  if (status >= 500 || status === 408 || status === 409) {
    return fail("provider", `failed with status ${status}`, "Try again later, or pick another model.", 3);
  }
  return fail("provider", `refused the request with status ${status}`, "Check the model's name, or pick another.");
}

export function duration(milliseconds: number): string {
  const seconds = Math.max(1, Math.round(milliseconds / 1000));
  return seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
}

function requestedWait({ headers, body }: Rejection): number | undefined {
  const after = headers.get("retry-after") ?? "";
  const waits = [
    parseFloat(headers.get("retry-after-ms") ?? ""),
    /^[\d.]+$/.test(after) ? Number(after) * 1000 : Math.max(0, Date.parse(after) - Date.now()),
    // Google puts it in the body.
    Number(/"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1]) * 1000,
  ];
  return waits.find((wait) => wait >= 0);
}

function explanationIn(body: string): string {
  let parsed: unknown;
  try {
    parsed = JSON.parse(body);
  } catch {
    // A proxy's error page says nothing that its status does not.
    return /^\s*</.test(body) ? "" : body;
  }
  const outer = ((Array.isArray(parsed) ? parsed[0] : parsed) ?? {}) as Record<string, unknown>;
  const { message: inner, metadata } = (outer.error ?? {}) as { message?: unknown; metadata?: { raw?: unknown } };
  // OpenRouter says only "Provider returned error", and passes that provider's own reply on.
  const raw = metadata?.raw;
  const cause = raw ? explanationIn(typeof raw === "string" ? raw : JSON.stringify(raw)) : "";
  if (cause) return cause;
  return [inner, outer.error, outer.message, outer.detail].find((value) => typeof value === "string") ?? body;
}
