// Requests for sources. The core checks every address and follows redirects itself, so neither happens here.
import type { FetchReply, FetchRequest, Host, ServiceKey } from "../../pkg/catena";
import { CatenaError } from "../core/errors";

export type Web = Pick<Host, "lookUp" | "fetch">;

/** What one operation's requests share. */
export interface Access {
  signal?: AbortSignal;
  /** A service's key, and what to say if there is none. */
  key(service: ServiceKey): { key: string | undefined; missing: string };
}

/** Node's modules, which the command line imports and Obsidian lends on a desktop. */
export interface NodeModules {
  dns: typeof import("node:dns");
  http: typeof import("node:http");
  https: typeof import("node:https");
  zlib: typeof import("node:zlib");
}

export const TIMEOUT_SECONDS = 60;
export const HEADERS = {
  "user-agent": "Mozilla/5.0 (compatible; catena-wiki)",
  accept: "*/*",
  "accept-encoding": "gzip, br",
};

/** The method, the body and the further headers of a request. */
export function partsOf({ api }: FetchRequest, access: Access) {
  const headers = Object.fromEntries(api?.headers ?? []);
  const body = api?.body ?? undefined;
  if (body) headers["content-type"] = "application/json";
  if (api?.key) {
    const { key = "", missing } = access.key(api.key);
    // Any other key would be refused with a message that spells it out.
    if (!/^[!-~]+$/.test(key.trim())) throw new CatenaError("settings", missing);
    headers.authorization = `Bearer ${key.trim()}`;
  }
  return { method: body ? "POST" : "GET", headers, body };
}

/** Ends the wait for `work` at once, even where the work itself cannot be stopped. */
export function unlessCancelled<T>(signal: AbortSignal | undefined, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const cancel = (): void => reject(new CatenaError("cancelled", "Cancelled."));
    signal?.addEventListener("abort", cancel);
    if (signal?.aborted) cancel();
    void work.then(resolve, reject).finally(() => signal?.removeEventListener("abort", cancel));
  });
}

export function nodeWeb(modules: () => Promise<NodeModules>, access: Access): Web {
  const lookUp = async (name: string): Promise<string[]> => {
    const found = await (await modules()).dns.promises.lookup(name, { all: true }).catch(() => {
      throw new CatenaError("unreachable", "has a host name that cannot be found. Check it, and your connection.");
    });
    return found.map(({ address }) => address);
  };
  return {
    lookUp: (name) => unlessCancelled(access.signal, lookUp(name)),
    fetch: async (request) => send(await modules(), request, access),
  };
}

/** A second look-up could give another answer than the one that the core allowed. */
export function lookUpAs(allowed: string[]): import("node:net").LookupFunction {
  const addresses = allowed.map((address) => ({ address, family: address.includes(":") ? 6 : 4 }));
  return (_name, { all }, done) =>
    all ? done(null, addresses) : done(null, addresses[0]?.address ?? "", addresses[0]?.family);
}

function send(node: NodeModules, request: FetchRequest, access: Access): Promise<[FetchReply, Uint8Array]> {
  const { signal } = access;
  const { method, headers, body: posted } = partsOf(request, access);
  const options = { method, headers: { ...HEADERS, ...headers }, lookup: lookUpAs(request.addresses), agent: false };
  const client = request.url.startsWith("https:") ? node.https : node.http;
  return new Promise((resolve, reject) => {
    const fail = (cause: Error): void => {
      reject(signal?.aborted ? new CatenaError("cancelled", "Cancelled.") : failure(cause));
      sent.destroy();
    };
    const sent = client.request(request.url, options, (reply) => {
      const { location = null, "content-type": content_type = null, "content-encoding": encoding = "" } = reply.headers;
      const unpacker = /gzip|deflate/.test(encoding)
        ? node.zlib.createUnzip()
        : encoding === "br" && node.zlib.createBrotliDecompress();
      const body = new Body(request.max_bytes);
      const stream = unpacker ? reply.on("error", fail).pipe(unpacker) : reply;
      stream.on("error", fail);
      stream.on("data", (chunk: Uint8Array) => {
        if (body.add(chunk)) return;
        fail(body.tooLarge());
        stream.destroy();
      });
      stream.on("end", () => resolve([{ status: reply.statusCode ?? 0, content_type, location }, body.bytes()]));
    });
    const timer = setTimeout(() => fail(new Error(`no reply in ${TIMEOUT_SECONDS} seconds`)), TIMEOUT_SECONDS * 1000);
    // In Obsidian the signal is the browser's, which Node does not take as an option.
    const cancel = (): void => fail(new Error("cancelled"));
    signal?.addEventListener("abort", cancel);
    sent.on("error", fail).on("close", () => (clearTimeout(timer), signal?.removeEventListener("abort", cancel)));
    if (signal?.aborted) cancel();
    else sent.end(posted);
  });
}

/**
 * For phones. Obsidian's `requestUrl` follows redirects unseen, so it cannot be kept from a private address.
 * A browser's `fetch` can, but reads only sites that allow it, and hides where a redirect leads.
 */
export function browserWeb(browserFetch: typeof fetch, signal?: AbortSignal): Web {
  return {
    lookUp: () => Promise.resolve([]),
    async fetch({ url, max_bytes }) {
      const timeout = new AbortController();
      const timer = setTimeout(() => timeout.abort(), TIMEOUT_SECONDS * 1000);
      try {
        const reply = browserFetch(url, { redirect: "error", credentials: "omit", signal: timeout.signal });
        return await unlessCancelled(
          signal,
          reply.then((head) => readReply(head, max_bytes)),
        );
      } catch (thrown) {
        if (thrown instanceof CatenaError) throw thrown;
        const step = "Add it on a computer, or save it with the Web Clipper.";
        throw new CatenaError("unreachable", `cannot be fetched on this device. ${step}`);
      } finally {
        clearTimeout(timer);
        timeout.abort();
      }
    },
  };
}

export async function readReply(
  { status, headers, body: stream }: Response,
  maxBytes: number,
): Promise<[FetchReply, Uint8Array]> {
  const body = new Body(maxBytes);
  const reader = stream?.getReader();
  for (let read = await reader?.read(); read?.value; read = await reader?.read()) {
    if (!body.add(read.value)) throw body.tooLarge();
  }
  return [{ status, content_type: headers.get("content-type"), location: headers.get("location") }, body.bytes()];
}

export function failure(cause: Error): CatenaError {
  if (cause instanceof CatenaError) return cause;
  const reason = (cause as { code?: string }).code ?? cause.message;
  return new CatenaError("unreachable", `cannot be fetched (${reason}). Check the address and your connection.`);
}

export function tooLarge(maxBytes: number): CatenaError {
  return new CatenaError("too_large", `is over the limit of ${maxBytes / 1e6} MB.`);
}

class Body {
  private readonly chunks: Uint8Array[] = [];
  private length = 0;

  constructor(private readonly maxBytes: number) {}

  /** Whether it still fits. */
  add(chunk: Uint8Array): boolean {
    this.length += chunk.length;
    if (this.length <= this.maxBytes) this.chunks.push(chunk);
    return this.length <= this.maxBytes;
  }

  tooLarge(): CatenaError {
    return tooLarge(this.maxBytes);
  }

  bytes(): Uint8Array {
    const bytes = new Uint8Array(Math.min(this.length, this.maxBytes));
    let at = 0;
    for (const chunk of this.chunks) {
      bytes.set(chunk, at);
      at += chunk.length;
    }
    return bytes;
  }
}
