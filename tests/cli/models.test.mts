// The command line and its model: limits, thinking, proxies and spend.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { test } from "node:test";
import { temporaryVault } from "../support/cli.mts";
import { startModelServer } from "../support/model-server.mts";
import { scriptedModel } from "../support/scripted-model.mts";
import { AUDIT, BRIDGE, REPORT, withModel } from "./harness.mts";

test("a reply that a server files under reasoning is used, or its cause is named", async (t) => {
  const { compile } = await withModel(t, REPORT, (_, reply) => ({
    reasoning: typeof reply === "string" ? reply : JSON.stringify(reply),
  }));
  const [source] = (await compile()).json.sources;
  assert.ok(source.status === "compiled" || /reasoning/.test(source.error.message), JSON.stringify(source));
});

test("spend counts questions, deep lint, failed sources and attempts that broke off", async (t) => {
  let fault;
  const { vault, server, model, env, compile } = await withModel(t, REPORT, (call) => fault?.(call));
  assert.equal((await compile()).exit, 0);
  const [compiled, before] = [server.calls.length, vault.files()];
  fault = ({ index }) => (index === compiled ? { text: "Half", mishap: "end" } : undefined);
  assert.equal((await vault.run(["ask", "What spans the Tana River?", ...model], { env })).exit, 0);
  assert.deepEqual(vault.files(), before);
  assert.ok(server.calls.length >= compiled + 2);
  const asked = server.calls.length;
  assert.ok([0, 3].includes((await vault.run(["lint", "--deep", ...model], { env })).exit));
  assert.ok(server.calls.length > asked);
  vault.write(...Object.entries(AUDIT)[0]);
  fault = () => "garbage";
  assert.notEqual((await compile()).exit, 0);

  const { total, models } = (await vault.run(["spend", "--json"])).json;
  assert.deepEqual([total.calls, models.map((one) => one.model)], [server.calls.length, ["compatible:scripted"]]);
  assert.match((await vault.run(["spend"])).stdout, new RegExp(`In all +${total.calls} calls`));
});

test("listed limits and prices are used without being typed, and --effort is passed on", async (t) => {
  const listed = { id: "scripted", context_length: 10_000, pricing: { prompt: "0.001", completion: "0.001" } };
  const listings = { "/api/v1/models": { data: [listed] } };
  const server = await startModelServer(scriptedModel(["Halvorsen Bridge"]), { listings });
  t.after(server.close);
  const vault = temporaryVault(t, REPORT);
  const model = ["--model", "openrouter:scripted", "--base-url", server.url("openrouter")];
  assert.equal((await vault.run(["compile", ...model, "--max-cost", "100", "--effort", "high"])).exit, 0);
  assert.deepEqual([server.calls[0].body.max_tokens, server.calls[0].body.reasoning], [3000, { effort: "high" }]);
  const { total } = (await vault.run(["spend", "--json"])).json;
  assert.equal(total.cost.toFixed(4), (0.15 * server.calls.length).toFixed(4));
});

/** A proxy that connects only to the test's own server at `port`, whatever it is asked for. */
async function startProxy(t, port) {
  const tunnels = [];
  const proxy = createServer().on("connect", ({ url }, socket) => {
    tunnels.push(url);
    const onward = connect(Number(port), "127.0.0.1");
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    onward.on("error", () => socket.destroy()).pipe(socket);
    socket.on("error", () => onward.destroy()).pipe(onward);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => proxy.close());
  return { tunnels, variables: { HTTP_PROXY: `http://127.0.0.1:${proxy.address().port}` } };
}

test("a web page is fetched through the proxy of the environment, unless NO_PROXY names its host", async (t) => {
  const site = createServer(({ url }, response) =>
    response
      .setHeader("content-type", "text/plain")
      .end(`The page at ${url} says that the Tana River freezes in winter.`),
  );
  await once(site.listen(0, "127.0.0.1"), "listening");
  t.after(() => site.close());
  const host = `127.0.0.1:${site.address().port}`;
  const { tunnels, variables } = await startProxy(t, site.address().port);
  const vault = temporaryVault(t);
  assert.equal((await vault.run(["add", `http://${host}/one`], { env: variables })).exit, 0);
  assert.equal(
    (await vault.run(["add", `http://${host}/two`], { env: { ...variables, NO_PROXY: "127.0.0.1" } })).exit,
    0,
  );
  assert.deepEqual([tunnels, Object.keys(vault.files()).filter((path) => path.startsWith("raw/")).length], [[host], 2]);
});

test("a hosted model is reached through the proxy of the environment, and a local one never is", async (t) => {
  const { vault, server, env, compile } = await withModel(t, REPORT);
  const { tunnels, variables } = await startProxy(t, new URL(server.url()).port);
  const proxied = { ...env, ...variables };

  assert.equal((await compile([], { env: proxied })).exit, 0);
  assert.deepEqual(tunnels, []);
  vault.write(...Object.entries(AUDIT)[0]);
  const hosted = ["--model", "compatible:scripted", "--base-url", "http://models.invalid/v1"];
  assert.equal((await vault.run(["compile", ...hosted], { env: proxied })).exit, 0);
  assert.deepEqual(new Set(tunnels), new Set(["models.invalid:80"]));
  assert.match(vault.read(BRIDGE), /a year late/);
});

test("a model that works only through OpenAI's Responses API compiles a source", async (t) => {
  const error = { message: "This model is only supported in v1/responses and not in v1/chat/completions." };
  const reject = ({ url }) => (url.endsWith("/responses") ? undefined : { status: 404, body: { error } });
  const { vault, compile } = await withModel(t, REPORT, reject, "openai");
  assert.equal((await compile()).exit, 0);
  assert.match(vault.read(BRIDGE), /opened in 2020\.\[\^/);
});
