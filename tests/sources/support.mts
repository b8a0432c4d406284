import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { scriptedReply, textOf } from "../support/scripted-model.mts";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const DATA = process.env.CATENA_DATA ?? join(ROOT, "..", "shared", "data");
export const withoutData = existsSync(join(DATA, "formats")) ? false : `${DATA} is absent. Set CATENA_DATA.`;

export const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);

/** A scripted model that reads the same words in every picture. */
export function seeing(call) {
  const text = "The Tana Bridge opened in 2020. The Tana Bridge has no toll.";
  const isPicture = call.system.startsWith("You transcribe");
  return textOf(isPicture ? { found: "text", text, description: "" } : scriptedReply(call, ["Tana Bridge"]));
}

/** A site on loopback. Each page is its headers and body, and with a `location` it redirects. */
export async function startSite(t, pages: Record<string, [Record<string, string>, (string | Uint8Array)?]>) {
  const asked: string[] = [];
  const server = createServer((request, response) => {
    asked.push(request.url);
    const [headers, body] = pages[request.url] ?? [];
    const status = headers ? (headers.location ? 302 : 200) : 404;
    response.writeHead(status, { "access-control-allow-origin": "*", ...headers }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => (server.closeAllConnections(), server.close()));
  return { asked, url: `http://127.0.0.1:${server.address().port}` };
}
