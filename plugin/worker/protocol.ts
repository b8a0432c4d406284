// What the window and the worker say to each other. Every call and every question gets exactly one answer.
import type {
  CoreError,
  Host,
  ModelChoice,
  ModelEvent,
  ModelLimits,
  ModelReply,
  ModelRequest,
  Operations,
  Progress,
  Provider,
} from "../../pkg/catena";
import { CatenaError } from "../core/errors";
import type { ModelInfo } from "../model/types";

/** The core's operations, and those that only need a provider. */
export interface Calls extends Operations {
  list_models: { request: ModelChoice; result: ModelInfo[] };
  /** The same without a key, a second try or a long wait, for an address at which there may be no server. */
  find_server: { request: ModelChoice; result: ModelInfo[] };
}

/** What only the window can do, since a worker has no Obsidian API. */
export interface Services extends Omit<
  Host,
  | "holder"
  | "listMail"
  | "readMail"
  | "complete"
  | "describeModel"
  | "embed"
  | "now"
  | "sleep"
  | "progress"
  | "exportPiece"
> {
  key(provider: Provider): Promise<string | undefined>;
  requestUrl(request: HttpRequest): Promise<HttpResponse>;
  /** Its events are sent to the worker under the number `listener`. */
  askProgram(request: ModelRequest, listener: number): Promise<ModelReply>;
  listProgram(choice: ModelChoice): Promise<ModelInfo[]>;
  describeProgram(choice: ModelChoice): Promise<ModelLimits | null>;
}

export interface HttpRequest {
  url: string;
  method: string;
  headers: Record<string, string>;
  body?: string;
}

export interface HttpResponse {
  status: number;
  headers: Record<string, string>;
  body: ArrayBuffer;
}

export type Outcome = { value: unknown } | { error: CoreError };

/** The translations of the core's messages, by code. */
export interface Language {
  locale: string;
  messages: Record<string, string>;
}

export type ToWorker =
  | { type: "start"; packedWasm: string; holder: string; language: Language | undefined }
  | { type: "call"; call: number; name: keyof Calls; request: unknown }
  | { type: "abort"; call: number }
  | { type: "event"; call: number; listener: number; event: ModelEvent }
  | { type: "answer"; question: number; outcome: Outcome };

export type FromWorker =
  | { type: "result"; call: number; outcome: Outcome }
  | { type: "question"; call: number; question: number; service: keyof Services; args: unknown[] }
  | { type: "progress"; call: number; progress: Progress }
  | { type: "exported"; call: number; path: string; bytes: Uint8Array }
  | { type: "text"; call: number; delta: string }
  | { type: "retry"; call: number; message: string }
  /** The wasm can no longer be trusted. `call` is the one that was running. */
  | { type: "trap"; call: number | undefined; message: string };

/** An error loses its class and its code on the way to another thread, so it travels as plain data. */
export function toCoreError(thrown: unknown, fallback: CoreError["code"]): CoreError {
  const code = thrown instanceof CatenaError ? thrown.code : fallback;
  return { code, message: thrown instanceof Error ? thrown.message : String(thrown) };
}

export interface Waiter {
  resolve(value: unknown): void;
  reject(error: Error): void;
}

export function settle(waiter: Waiter, outcome: Outcome): void {
  if ("error" in outcome) waiter.reject(new CatenaError(outcome.error.code, outcome.error.message));
  else waiter.resolve(outcome.value);
}
