// The window's side of the worker. It starts the worker on first use, serves its questions, and replaces it after a trap.
import packedWasm from "catena:packed-wasm";
import packedWorker from "catena:packed-worker";
import type { Decision, Progress, Proposal, Settings } from "../../pkg/catena";
import { CatenaError } from "../core/errors";
import { unpack } from "../core/unpack";
import type { Holders } from "../host/holders";
import type { NetworkServices } from "../host/network";
import type { Programs } from "../host/programs";
import { Signal } from "../signal";
import { locale, t, translation } from "../strings";
import { settle, toCoreError } from "./protocol";
import type { Calls, FromWorker, Outcome, Services, ToWorker, Waiter } from "./protocol";

/** What a caller can hear of one operation, and how it steers it. */
export interface CallOptions {
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
  /** The model's reply as it arrives. */
  onText?(delta: string): void;
  /** A line that explains a wait before the next try. */
  onRetry?(message: string): void;
  /** The next piece of a file of an export. */
  onExported?(path: string, bytes: Uint8Array): void;
  /** Resolves when the operation may go on. */
  whilePaused?(): Promise<void>;
  review?(proposal: Proposal): Promise<Decision>;
  /** Once it has written, it must not be started again when another operation's trap ends the worker. */
  once?: boolean;
}

type ProgramServices = Pick<Services, "askProgram" | "listProgram" | "describeProgram">;
export interface SharedServices extends Omit<
  Services,
  "checkpoint" | "review" | keyof (ProgramServices & NetworkServices)
> {
  network(signal: AbortSignal): NetworkServices;
}

interface Pending extends Waiter {
  name: keyof Calls;
  request: unknown;
  options: CallOptions;
  wrote: boolean;
  /** Fires when the call is cancelled or over, and ends the requests and programs that it has started. */
  ended: AbortController;
}

interface Running {
  worker: Worker;
  url: string;
  holder: string;
  /** The state files named after its holder: its claim to the lock. */
  claims: Set<string>;
}

export class CoreClient {
  /** A paid call has been put on record. */
  readonly spent = new Signal();
  private running: Running | undefined;
  private readonly pending = new Map<number, Pending>();
  private readonly writes = new Set<Promise<unknown>>();
  private lastCall = 0;
  /** Resolves once the worker has the settings. Every operation waits for it. */
  private configured: Promise<unknown> | undefined;
  private closed = false;

  constructor(
    private readonly services: SharedServices,
    private readonly programs: Programs,
    private readonly holders: Holders,
    private readonly settings: () => Promise<Settings>,
  ) {}

  async call<Name extends keyof Calls>(
    name: Name,
    request: Calls[Name]["request"],
    options: CallOptions = {},
  ): Promise<Calls[Name]["result"]> {
    await (this.configured ?? this.configure());
    return this.send(name, request, options);
  }

  /** Hands the saved settings to the core, and returns them with their defaults. */
  configure(): Promise<Required<Settings>> {
    const configured = this.settings().then((settings) => this.send("configure", settings));
    this.configured = configured;
    return configured;
  }

  /** Rejects, with the core's reason, if it would not take these settings. They are in force if it does. */
  async tryOut(settings: Settings): Promise<void> {
    await this.send("configure", settings);
  }

  close(): void {
    this.closed = true;
    for (const [, pending] of this.stop()) pending.reject(cancelled());
  }

  private send<Name extends keyof Calls>(
    name: Name,
    request: Calls[Name]["request"],
    options: CallOptions = {},
  ): Promise<Calls[Name]["result"]> {
    const { signal } = options;
    if (this.closed || signal?.aborted) return Promise.reject(cancelled());
    const call = ++this.lastCall;
    const ended = new AbortController();
    const abort = (): void => (ended.abort(), this.post({ type: "abort", call }));
    signal?.addEventListener("abort", abort);
    return new Promise<Calls[Name]["result"]>((resolve, reject) => {
      this.running ??= this.start();
      this.post({ type: "call", call, name, request });
      this.pending.set(call, { name, request, options, wrote: false, ended, resolve, reject });
    }).finally(() => (ended.abort(), signal?.removeEventListener("abort", abort)));
  }

  private start(): Running {
    const url = URL.createObjectURL(new Blob([unpack(packedWorker())], { type: "text/javascript" }));
    const worker = new Worker(url, { name: "Catena Wiki" });
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => this.receive(worker, data);
    // The worker reports its own failures, so this is one that kept its script from running at all.
    worker.onerror = ({ message }) => {
      for (const [, pending] of this.stop()) pending.reject(crashed(message));
    };
    const holder = this.holders.next();
    const language = translation && { locale, messages: translation.messages };
    worker.postMessage({ type: "start", packedWasm: packedWasm(), holder, language } satisfies ToWorker);
    return { worker, url, holder, claims: new Set() };
  }

  /** Ends the worker, and returns the calls that it had not answered. */
  private stop(): [number, Pending][] {
    if (this.running) {
      this.running.worker.terminate();
      URL.revokeObjectURL(this.running.url);
      void this.withdraw(this.running.claims);
    }
    const unanswered = [...this.pending];
    for (const [, { ended }] of unanswered) ended.abort();
    this.pending.clear();
    this.running = this.configured = undefined;
    return unanswered;
  }

  /** The app's process outlives the worker, so the command line would take the lock's holder for alive. */
  private async withdraw(claims: Set<string>): Promise<void> {
    await Promise.allSettled(this.writes);
    await Promise.allSettled([...claims].map((name) => this.services.writeState(name, undefined)));
  }

  private receive(worker: Worker, message: FromWorker): void {
    if (worker !== this.running?.worker) return;
    if (message.type === "trap") return this.restart(message.call, message.message);
    const pending = this.pending.get(message.call);
    if (message.type === "question") void this.serve(worker, pending, message);
    else if (message.type === "progress") pending?.options.onProgress?.(message.progress);
    else if (message.type === "text") pending?.options.onText?.(message.delta);
    else if (message.type === "retry") pending?.options.onRetry?.(message.message);
    else if (message.type === "exported") {
      if (pending) pending.wrote = true;
      pending?.options.onExported?.(message.path, message.bytes);
    } else if (pending) {
      this.pending.delete(message.call);
      settle(pending, message.outcome);
    }
  }

  /** Fails the call that trapped, and gives the others to a new worker. */
  private restart(culprit: number | undefined, reason: string): void {
    const unanswered = this.stop();
    const guilty = unanswered.find(([call]) => call === culprit)?.[1];
    // A trap while starting up would repeat itself for ever.
    const startingUp = !guilty || guilty.name === "configure" || guilty.name === "recover";
    if (!startingUp) this.configured = this.recoverAfterTrap();
    for (const [, pending] of unanswered) {
      if (startingUp || pending === guilty || (pending.options.once && pending.wrote)) pending.reject(crashed(reason));
      else pending.resolve(this.call(pending.name, pending.request as never, pending.options));
    }
  }

  /** Takes back what the dead worker was writing. Whatever fails here fails again in the next call. */
  private async recoverAfterTrap(): Promise<void> {
    await Promise.allSettled(this.writes);
    try {
      await this.send("configure", await this.settings());
      await this.send("recover", {});
    } catch (thrown) {
      this.configured = undefined;
      if (!this.closed) console.error(thrown);
    }
  }

  private async serve(
    worker: Worker,
    pending: Pending | undefined,
    { call, question, service, args }: Extract<FromWorker, { type: "question" }>,
  ): Promise<void> {
    let outcome: Outcome;
    const signal = pending?.ended.signal ?? AbortSignal.abort();
    const own = { ...steering(pending?.options ?? {}), ...this.programServices(call, pending, signal) };
    const services = { ...this.services, ...this.services.network(signal), ...own };
    const work = (services[service] as (...args: unknown[]) => Promise<unknown>)(...args);
    const name = args[0] as string;
    if (service === "writeState" && this.running && name.endsWith(this.running.holder)) this.running.claims.add(name);
    if (service === "write" || service === "writeState") {
      this.writes.add(work);
      if (pending) pending.wrote = true;
    }
    try {
      outcome = { value: await work };
    } catch (thrown) {
      outcome = { error: toCoreError(thrown, "io") };
    }
    this.writes.delete(work);
    if (service === "writeState" && name.startsWith("spend/")) this.spent.emit();
    if (worker === this.running?.worker) this.post({ type: "answer", question, outcome }, buffersOf(outcome));
  }

  private programServices(call: number, pending: Pending | undefined, signal: AbortSignal): ProgramServices {
    return {
      askProgram: (request, listener) =>
        this.programs.complete(request, {
          signal,
          onText: (delta) => pending?.options.onText?.(delta),
          onEvent: (event) => this.post({ type: "event", call, listener, event }),
        }),
      listProgram: (choice) => this.programs.list(choice, { signal }),
      describeProgram: (choice) => this.programs.describe(choice, { signal }),
    };
  }

  private post(message: ToWorker, transfer: Transferable[] = []): void {
    this.running?.worker.postMessage(message, transfer);
  }
}

function steering(options: CallOptions): Pick<Services, "checkpoint" | "review"> {
  return {
    async checkpoint() {
      await options.whilePaused?.();
      if (options.signal?.aborted) throw cancelled();
    },
    review: (proposal) => options.review?.(proposal) ?? Promise.resolve({ action: "reject" }),
  };
}

/** File contents move to the worker without a copy. */
function buffersOf(outcome: Outcome): Transferable[] {
  if ("error" in outcome) return [];
  const values: unknown[] = Array.isArray(outcome.value) ? outcome.value : [outcome.value];
  return values.filter((value) => value instanceof Uint8Array).map((bytes) => bytes.buffer);
}

export function cancelled(): CatenaError {
  return new CatenaError("cancelled", t.core.errors.cancelled);
}

function crashed(reason: string): CatenaError {
  return new CatenaError("internal", t.errors.crashed(reason));
}
