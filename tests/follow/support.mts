// What the tests of following and research share: small servers on loopback, and the checks that each must pass.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import { text } from "node:stream/consumers";
import { withModel } from "../cli/harness.mts";

export interface Asked {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  body: string;
}

/** A string is sent as a page, and anything else as JSON. Without a `body`, the server never answers. */
export type Answer = { status?: number; body?: unknown; headers?: Record<string, string> };

export async function startServer(t, answer: (request: Asked) => Answer) {
  const asked: Asked[] = [];
  const [waiting, arrive] = signal();
  const [hungUp, hangUp] = signal();
  const server = createServer(async (request, response) => {
    const { method, headers } = request;
    asked.push({ method, headers, url: new URL(request.url, url), body: await text(request) });
    const { status = 200, body, headers: own } = answer(asked.at(-1));
    if (body === undefined) return (response.on("close", hangUp), arrive());
    const isRaw = typeof body === "string" || body instanceof Uint8Array;
    const type = isRaw ? "text/html" : "application/json";
    response.writeHead(status, { "content-type": type, "access-control-allow-origin": "*", ...own });
    response.end(isRaw ? body : JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => (server.closeAllConnections(), server.close()));
  const url = `http://127.0.0.1:${server.address().port}`;
  /** `waiting` resolves once a request is left unanswered, and `hungUp` once its sender has given up. */
  return { url, asked, waiting, hungUp };
}

function signal(): [Promise<void>, () => void] {
  let resolve;
  return [new Promise((done) => (resolve = done)), resolve];
}

/** An RSS feed of titles and texts. */
export function feedOf(entries: Record<string, string>): string {
  const items = Object.entries(entries).map(
    ([title, words]) => `<item><title>${title}</title><link>/${title}</link><description>${words}</description></item>`,
  );
  return `<rss><channel><title>River news</title>${items.join("")}</channel></rss>`;
}

/** A vault with the scripted model. `options` go with every `follow` and `refresh`. */
export async function followingVault(t, env = {}, options: string[] = []) {
  const { vault, server, compile } = await withModel(t, {});
  const run = async (...args: string[]) => {
    const { exit, json, stdout, stderr } = await vault.run([...args, ...options, "--json"], { env });
    assert.equal(exit, 0, stdout + stderr);
    return json;
  };
  return {
    vault,
    run,
    async compile() {
      const { exit, stdout } = await compile();
      assert.equal(exit, 0, stdout);
    },
    /** A refresh changes no file, and a compile after it calls no model. */
    async assertSettled() {
      const [files, calls] = [vault.files(), server.calls.length];
      assert.deepEqual((await run("refresh")).changed, []);
      assert.equal((await compile()).exit, 0);
      assert.deepEqual([vault.files(), server.calls.length], [files, calls]);
    },
  };
}

/** Presses Ctrl-C once `isWaiting` resolves. The command must say that it was cancelled, and not that time ran out. */
export async function assertCancels(vault, args: string[], isWaiting: Promise<unknown>, env = {}) {
  const { child, done } = vault.start([...args, "--json"], { env });
  await Promise.race([isWaiting, done.then(({ stdout }) => assert.fail(stdout))]);
  child.kill("SIGINT");
  assert.equal((await done).json.error.code, "cancelled");
  assert.deepEqual(vault.files(), {});
}

/** Well under the minute after which a request is given up. */
export const AT_ONCE = { timeout: 45_000 };
