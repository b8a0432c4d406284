// A loopback server that speaks every provider's wire format, and says what a test tells it to.
import { once } from "node:events";
import { createServer } from "node:http";
import { text as bodyOf } from "node:stream/consumers";
import { setImmediate as nextTurn } from "node:timers/promises";
import { takeScriptedInput } from "./scripted-model.mts";
import { FORMATS, listing } from "./wire-formats.mts";

export interface ModelCall {
  /** Counts from 0. */
  index: number;
  /** The prompt's name, such as `plan`. A model that is not named `scripted` gets it only in Chat Completions. */
  task?: string;
  /** The data that the prompt was rendered from. Only a model named `scripted` gets it. */
  input?: ReturnType<typeof JSON.parse>;
  system: string;
  prompt: string;
  schema?: Record<string, unknown>;
  /** The names of the tools that it defines, and the results of earlier calls. */
  tools: string[];
  results: string[];
  stream: boolean;
  url: string;
  headers: Record<string, string>;
  body: ReturnType<typeof JSON.parse>;
  /** Resolves when the reply is over or the client has hung up. */
  closed: Promise<unknown>;
}

export type Reply =
  | string
  | {
      text?: string;
      reasoning?: string;
      calls?: { name: string; arguments: unknown }[];
      /** `complete` (the default), `cut_off`, `refusal`, or a finish reason in the provider's own word. */
      ending?: string;
      /** What happens after the text, instead of a proper ending. */
      mishap?: "end" | "reset" | "hang" | { error: unknown };
      /** Sends one JSON body, even if a stream was asked for. */
      whole?: boolean;
      /** Sends three bytes at a time, which splits lines and characters. */
      trickle?: boolean;
    }
  | { status: number; body?: unknown; headers?: Record<string, string> };

export interface ModelServerOptions {
  /** The only key that it accepts. */
  key?: string;
  /** Whether a browser may call it; by default it may. */
  cors?: boolean;
  /** The answers to GET requests by their paths, in place of the usual list of models. */
  listings?: Record<string, unknown>;
}

const PATHS = { anthropic: "", ollama: "", google: "/v1beta", openrouter: "/api/v1" };

export async function startModelServer(
  reply: (call: ModelCall) => Reply | Promise<Reply>,
  { key, cors = true, listings = {} }: ModelServerOptions = {},
) {
  const calls: ModelCall[] = [];
  /** The paths about which a browser asked whether it may call. */
  const preflights: string[] = [];

  async function answer(request, response) {
    const { headers } = request;
    const url = new URL(request.url, "http://localhost");
    if (cors) {
      response.setHeader("access-control-allow-origin", "*");
      response.setHeader("access-control-allow-headers", headers["access-control-request-headers"] ?? "*");
    }
    if (request.method === "OPTIONS") return (preflights.push(url.pathname), response.writeHead(204).end());

    // This tells a client that tries a WebSocket first, as Codex does, to use HTTP.
    if (headers.upgrade) return sendWhole(response, { status: 426 });
    if (listings[url.pathname]) return sendWhole(response, { status: 200, body: listings[url.pathname] });

    const listed = request.method === "GET" ? listing(url, headers) : undefined;
    const format = listed?.format ?? Object.values(FORMATS).find(({ matches }) => matches(url.pathname));
    if (!format) return sendWhole(response, { status: 404, body: "404 page not found" });
    if (key && format.key(headers) !== key) return sendWhole(response, format.wrongKey);
    if (listed) return sendWhole(response, { status: 200, body: listed.body });

    const body = JSON.parse(await bodyOf(request));
    const fault = format.fault(body, headers);
    if (fault) return sendWhole(response, { status: 400, body: format.invalid(`Not accepted: ${fault}`) });
    const task = body.response_format?.json_schema?.name ?? body.text?.format?.name;
    const closed = once(response, "close");
    const call = {
      index: calls.length,
      task,
      url: request.url,
      headers,
      body,
      closed,
      ...format.read(body, request.url),
    };
    takeScriptedInput(call);
    calls.push(call);
    await sendReply(response, format, call, await reply(call));
  }

  const server = createServer((request, response) =>
    answer(request, response).catch((error) => {
      console.error("The model server's script failed:", error);
      response.destroy();
    }),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  return {
    calls,
    preflights,
    /** The base URL to give for a provider. */
    url: (provider = "compatible") => origin + (PATHS[provider] ?? "/v1"),
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

function sendWhole(response, { status, body = "", headers = {} }) {
  const isText = typeof body === "string";
  response.writeHead(status, { "content-type": isText ? "text/plain" : "application/json", ...headers });
  response.end(isText ? body : JSON.stringify(body));
}

async function sendReply(response, format, call, reply) {
  if (reply.status) return sendWhole(response, reply);
  const script = typeof reply === "string" ? { text: reply } : reply;
  const { text = "", ending = "complete", reasoning, mishap, whole, trickle } = script;
  const calls = (script.calls ?? []).map((one, index) => ({ id: `call_${call.index}_${index}`, ...one }));
  const usual = calls.length > 0 && ending === "complete" ? format.endings.calls : undefined;
  const content = { text, reasoning, calls, finish: usual ?? format.endings[ending] ?? ending };
  if (whole || !call.stream) return sendWhole(response, { status: 200, body: format.whole(content) });

  const { body, end } = format.stream(content, call.body);
  const bytes = Buffer.from(
    [...body, ...(mishap?.error ? [format.streamError(mishap.error)] : mishap ? [] : end)].join(""),
  );
  response.writeHead(200, { "content-type": format.contentType ?? "text/event-stream" }).flushHeaders();
  const size = trickle ? 3 : bytes.length;
  for (let start = 0; start < bytes.length; start += size) {
    await new Promise((resolve) => response.write(bytes.subarray(start, start + size), resolve));
    await nextTurn();
  }
  if (mishap === "reset") response.destroy();
  else if (mishap !== "hang") response.end();
}
