// The host of one operation, as the core sees it inside the worker. Whatever needs Obsidian is asked of the window.
import type {
  EmbedRequest,
  Host,
  ModelChoice,
  ModelEvent,
  ModelLimits,
  ModelReply,
  ModelRequest,
  Now,
  Progress,
  Provider,
} from "../../pkg/catena";
import { complete, describeModel, isProgram, listModels, type Connection, type ModelInfo } from "../model";
import { embed } from "../model/embed";
import { pause } from "../model/retry";
import type { FromWorker, Services } from "./protocol";

/** Few enough that the window reads them, and hands them over, between two frames. */
const FILES_PER_QUESTION = 100;

/** One function for all operations, since what CORS blocks is remembered by it. */
const directFetch: typeof fetch = (input, init) => window.fetch(input, init);

type Ask = <Name extends keyof Services>(
  service: Name,
  ...args: Parameters<Services[Name]>
) => Promise<Awaited<ReturnType<Services[Name]>>>;

export interface Bridge {
  holder: string;
  ask: Ask;
  post(message: FromWorker): void;
  /** Says that this operation is about to run again. */
  resume(): void;
}

export class BridgedHost implements Host {
  private readonly aborter = new AbortController();
  /** Those who wait for the events of an agent program, which runs in the window. */
  readonly listeners: ((event: ModelEvent) => void)[] = [];

  constructor(
    private readonly call: number,
    private readonly bridge: Bridge,
  ) {}

  list: Host["list"] = () => this.ask("list");
  write: Host["write"] = (path, expected, text) => this.ask("write", path, expected, text);
  isReadOnly: Host["isReadOnly"] = (path) => this.ask("isReadOnly", path);
  readState: Host["readState"] = (name) => this.ask("readState", name);
  writeState: Host["writeState"] = (name, bytes) => this.ask("writeState", name, bytes);
  listState: Host["listState"] = (folder) => this.ask("listState", folder);
  isAlive: Host["isAlive"] = (holder) => this.ask("isAlive", holder);
  checkpoint: Host["checkpoint"] = () => this.ask("checkpoint");
  review: Host["review"] = (proposal) => this.ask("review", proposal);
  pdfText: Host["pdfText"] = (bytes, maxPages) => this.ask("pdfText", bytes, maxPages);
  pdfPictures: Host["pdfPictures"] = (bytes, pages) => this.ask("pdfPictures", bytes, pages);
  lookUp: Host["lookUp"] = (name) => this.ask("lookUp", name);
  fetch: Host["fetch"] = (request) => this.ask("fetch", request);
  checkOut: Host["checkOut"] = (request) => this.ask("checkOut", request);
  deleteCheckout: Host["deleteCheckout"] = (folder) => this.ask("deleteCheckout", folder);
  merges: Host["merges"] = (folder, known) => this.ask("merges", folder, known);
  browse: Host["browse"] = (folder) => this.ask("browse", folder);
  load: Host["load"] = (path, maxBytes) => this.ask("load", path, maxBytes);

  async read(paths: string[]): Promise<(Uint8Array | null)[]> {
    const files: (Uint8Array | null)[] = [];
    for (let start = 0; start < paths.length; start += FILES_PER_QUESTION) {
      files.push(...(await this.ask("read", paths.slice(start, start + FILES_PER_QUESTION))));
    }
    return files;
  }

  holder(): string {
    return this.bridge.holder;
  }

  async complete(request: ModelRequest, onEvent: (event: ModelEvent) => void): Promise<ModelReply> {
    const { provider } = request.model;
    if (isProgram(provider)) return this.ask("askProgram", request, this.listeners.push(onEvent) - 1);
    return this.resuming(complete(request, { ...(await this.connection(provider)), onEvent }));
  }

  async describeModel(choice: ModelChoice): Promise<ModelLimits | null> {
    if (isProgram(choice.provider)) return this.ask("describeProgram", choice);
    return this.resuming(describeModel(choice, await this.connection(choice.provider)));
  }

  async listModels(choice: ModelChoice): Promise<ModelInfo[]> {
    if (isProgram(choice.provider)) return this.ask("listProgram", choice);
    return listModels(choice, await this.connection(choice.provider));
  }

  async embed(request: EmbedRequest): Promise<Float32Array[]> {
    return this.resuming(embed(request, await this.connection(request.model.provider)));
  }

  now(): Now {
    const milliseconds = Date.now();
    const local = new Date(milliseconds);
    const two = (value: number): string => String(value).padStart(2, "0");
    return { milliseconds, date: `${local.getFullYear()}-${two(local.getMonth() + 1)}-${two(local.getDate())}` };
  }

  sleep(milliseconds: number): Promise<void> {
    return this.resuming(pause(milliseconds, this.aborter.signal));
  }

  progress(progress: Progress): void {
    this.bridge.post({ type: "progress", call: this.call, progress });
  }

  exportPiece(path: string, bytes: Uint8Array): void {
    this.bridge.post({ type: "exported", call: this.call, path, bytes });
  }

  /** The key is asked for at each request, so the worker never keeps one. */
  async connection(provider: Provider): Promise<Connection> {
    const { call, bridge } = this;
    return {
      key: await this.ask("key", provider),
      fetch: directFetch,
      fallbackFetch: (input, init) => this.requestUrl(new Request(input, init)),
      signal: this.aborter.signal,
      onText: (delta) => bridge.post({ type: "text", call, delta }),
      onRetry: (message) => bridge.post({ type: "retry", call, message }),
    };
  }

  /** Ends the model requests in flight. */
  abort(): void {
    this.aborter.abort();
  }

  private async requestUrl(request: Request): Promise<Response> {
    const headers: Record<string, string> = {};
    request.headers.forEach((value, name) => (headers[name] = value));
    const body = (await request.text()) || undefined;
    const response = await this.ask("requestUrl", { url: request.url, method: request.method, headers, body });
    // A browser refuses a header that holds a line break or a character beyond Latin-1.
    const safe = Object.entries(response.headers).filter(([, value]) => /^[\x20-\x7e]*$/.test(value));
    return new Response(response.body.byteLength > 0 ? response.body : null, {
      status: response.status,
      headers: safe,
    });
  }

  private readonly ask: Ask = (service, ...args) => this.resuming(this.bridge.ask(service, ...args));

  private resuming<T>(work: Promise<T>): Promise<T> {
    return work.finally(() => this.bridge.resume());
  }
}
