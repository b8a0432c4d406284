// The worker: it runs the core and reaches the model, so that neither holds up the window.
import type { ModelChoice } from "../../pkg/catena";
import { loadCore, type Call } from "../core/core";
import { CatenaError } from "../core/errors";
import { unpack } from "../core/unpack";
import { listModels, type ModelInfo } from "../model";
import { translateMessage } from "../strings/translation";
import { BridgedHost, type Bridge } from "./bridged-host";
import {
  settle,
  toCoreError,
  type Calls,
  type FromWorker,
  type Language,
  type ToWorker,
  type Waiter,
} from "./protocol";

/** A server on this computer that has not listed its models after this many milliseconds is not there. */
const SERVER_PATIENCE = 8000;

const hosts = new Map<number, BridgedHost>();
const questions = new Map<number, Waiter>();
let lastQuestion = 0;
let core: Promise<Call>;
let holder = "";
/** The call whose code the wasm last entered: the one to blame for a trap. */
let running: number | undefined;
let trapped = false;

self.addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
  if (trapped) return;
  if (data.type === "start") {
    holder = data.holder;
    core = start(data.packedWasm, data.language);
  } else if (data.type === "call") {
    void answer(data.call, data.name, data.request);
  } else if (data.type === "abort") {
    hosts.get(data.call)?.abort();
  } else if (data.type === "event") {
    hosts.get(data.call)?.listeners[data.listener]?.(data.event);
  } else {
    const waiter = questions.get(data.question);
    questions.delete(data.question);
    if (waiter) settle(waiter, data.outcome);
  }
});

// A trap inside a future never rejects that future's promise. It surfaces in one of these two ways.
self.addEventListener("error", (event) => {
  event.preventDefault();
  trap(event.message);
});
self.addEventListener("unhandledrejection", ({ reason }) => {
  if (isTrap(reason)) trap(reason.message);
});

async function start(packedWasm: string, language: Language | undefined): Promise<Call> {
  return loadCore(
    unpack(packedWasm),
    language && ((message) => translateMessage(message, language.messages, language.locale)),
  );
}

async function answer(call: number, name: keyof Calls, request: unknown): Promise<void> {
  const host = new BridgedHost(call, bridgeFor(call));
  hosts.set(call, host);
  try {
    post({ type: "result", call, outcome: { value: await run(call, host, name, request) } });
  } catch (thrown) {
    if (isTrap(thrown)) trap(thrown.message);
    else post({ type: "result", call, outcome: { error: toCoreError(thrown, "internal") } });
  } finally {
    // A call that failed may leave model requests in flight, which would go on costing money.
    host.abort();
    hosts.delete(call);
  }
}

async function run(call: number, host: BridgedHost, name: keyof Calls, request: unknown): Promise<unknown> {
  if (name === "list_models") return host.listModels(request as ModelChoice);
  if (name === "find_server") return findServer(host, request as ModelChoice);
  const callCore = await core.catch((cause: unknown) => {
    throw new CatenaError("internal", `WebAssembly could not be started (${String(cause)}). Restart Obsidian.`);
  });
  running = call;
  return callCore(host, name, request as never);
}

async function findServer(host: BridgedHost, choice: ModelChoice): Promise<ModelInfo[]> {
  const connection = { ...(await host.connection(choice.provider)), key: undefined, onRetry: () => host.abort() };
  // On a slow machine the wasm's start would use up the time.
  await core.catch(() => undefined);
  const timer = window.setTimeout(() => host.abort(), SERVER_PATIENCE);
  return listModels(choice, connection).finally(() => window.clearTimeout(timer));
}

function bridgeFor(call: number): Bridge {
  return {
    holder,
    post,
    resume: () => (running = call),
    ask: (service, ...args) =>
      new Promise((resolve, reject) => {
        const question = ++lastQuestion;
        questions.set(question, { resolve, reject });
        post({ type: "question", call, question, service, args });
      }),
  };
}

/** A stack overflow is a RangeError, and leaves the wasm's state as broken as a panic does. */
function isTrap(thrown: unknown): thrown is Error {
  return thrown instanceof WebAssembly.RuntimeError || thrown instanceof RangeError;
}

function trap(message: string): void {
  post({ type: "trap", call: running, message });
  trapped = true;
}

function post(message: FromWorker): void {
  if (!trapped) self.postMessage(message);
}
