// The stand-in's network. It reaches the servers that this process has started, and refuses every other address.
import { Server } from "node:net";
import { createServer, request as send } from "node:http";
import { once } from "node:events";
import { pipeline } from "node:stream";

/** By port. One that has closed stays, so that a test can show what a server that is down looks like. */
const started = new Map<number, Server>();

const { listen } = Server.prototype;
Server.prototype.listen = function (this: Server, ...args) {
  this.once("listening", () => started.set(this.address().port, this));
  return listen.apply(this, args);
};

export class Network {
  /** The addresses that were refused. Any that is left fails the test. */
  refused: string[] = [];
  private readonly proxy = createServer((request, response) => this.forward(request, response));

  /** Resolves to the address of the proxy that all of the page's and the worker's requests go through. */
  async start(): Promise<string> {
    this.proxy.on("connect", ({ url }, socket) => {
      if (!isTheBrowsers(url)) this.refused.push(`https://${url}`);
      socket.destroy();
    });
    await once(this.proxy.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${this.proxy.address().port}`;
  }

  close(): void {
    this.proxy.closeAllConnections();
    this.proxy.close();
  }

  reaches(url: string): boolean {
    const { protocol, hostname, port } = new URL(url);
    const server = protocol === "http:" && hostname === "127.0.0.1" ? started.get(Number(port)) : undefined;
    if (!server && !isTheBrowsers(hostname)) this.refused.push(url);
    return server?.listening ?? false;
  }

  /** A failure or a hang-up on either side ends the other, as it would without a proxy. */
  private forward(request, response): void {
    if (!this.reaches(request.url)) return response.destroy();
    const { method, headers } = request;
    const onward = send(request.url, { method, headers, agent: false }, (reply) => {
      response.writeHead(reply.statusCode, reply.headers).flushHeaders();
      pipeline(reply, response, () => {});
    });
    onward.on("error", () => response.destroy());
    response.on("close", () => onward.destroy());
    request.pipe(onward);
  }
}

/** Chromium asks its makers about forms and the like, whatever its flags say. That is refused too, but is no fault. */
function isTheBrowsers(host: string): boolean {
  return /(^|\.)(google\.com|gstatic\.com|content-autofill\.googleapis\.com)(:\d+)?$/.test(host);
}
