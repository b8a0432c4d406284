// A loopback server that embeds in the three wire formats. Its "meaning" is a list of synonyms, not a model.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const MEANINGS = [/car\b|automobile/i, /tea\b|infusion/i, /river|stream/i];

/** Spread over 40 dimensions, so that it takes more than one SIMD register and some padding. */
const vectorOf = (text: string) =>
  Array.from({ length: 40 }, (_, at) => (at % 13 ? 0 : MEANINGS[at / 13]?.test(text) ? (at % 2 ? -1 : 1) : 0));

export async function startEmbeddingServer(t) {
  const state = { calls: [], texts: [], failure: undefined, origin: "" };
  async function answer(request, response) {
    response.setHeader("access-control-allow-origin", "*").setHeader("access-control-allow-headers", "*");
    if (request.method === "OPTIONS") return response.writeHead(204).end();
    const body = await json(request);
    const texts = body.input ?? body.requests.map(({ content }) => content.parts[0].text);
    state.calls.push({ url: request.url, headers: request.headers, body });
    state.texts.push(...texts);
    const vectors = texts.map(vectorOf);
    const reply = request.url.endsWith("/api/embed")
      ? { embeddings: vectors }
      : request.url.endsWith(":batchEmbedContents")
        ? { embeddings: vectors.map((values) => ({ values })) }
        : { data: vectors.map((embedding, index) => ({ embedding, index })).reverse() };
    response.writeHead(state.failure?.status ?? 200, { "content-type": "application/json" });
    response.end(JSON.stringify(state.failure?.body ?? reply));
  }
  const server = createServer((request, response) => void answer(request, response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => (server.closeAllConnections(), server.close()));
  state.origin = `http://127.0.0.1:${server.address().port}`;
  return state;
}
