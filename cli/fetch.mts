// `fetch` over node:http. Node's own gives up after five silent minutes, which a local model on a CPU can spend
// reading its prompt. It takes only what plugin/model sends: a URL, a method, plain headers and a string body.
import { Readable } from "node:stream";

export const patientFetch: typeof fetch = async (url, init = {}) => {
  const address = new URL(url as string);
  const { request } = address.protocol === "https:" ? await import("node:https") : await import("node:http");
  const headers = { "user-agent": "catena-wiki", ...(init.headers as Record<string, string>) };
  return new Promise((resolve, reject) => {
    request(address, { method: init.method, headers, signal: init.signal ?? undefined }, (reply) => {
      try {
        const received = Object.entries(reply.headers).map(([name, value]): [string, string] => [name, String(value)]);
        resolve(new Response(Readable.toWeb(reply) as ReadableStream, { status: reply.statusCode, headers: received }));
      } catch (thrown) {
        reply.destroy();
        reject(thrown instanceof Error ? thrown : new Error(String(thrown)));
      }
    })
      .on("error", reject)
      .end(init.body);
  });
};
