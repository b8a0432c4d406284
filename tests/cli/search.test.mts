// The `search` and `links` commands.
import assert from "node:assert/strict";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { STATE, temporaryVault } from "../support/cli.mts";
import { startEmbeddingServer } from "../support/embedding-server.mts";
import { startModelServer } from "../support/model-server.mts";

const NOTES = {
  "Garage.md": "The car is red. See [[Drinks#Hot|this]] and ![[gone.png]].\n",
  "home/Drinks.md": "# Drinks\n\nGreen tea is steeped.\n\nCafé au lait is not.\n",
  "Walk.md": "The river is cold.\n",
};
const paths = ({ json }) => json.hits.map(({ path }) => path);

test("links lists each link as written, with its target", async (t) => {
  const vault = temporaryVault(t, { ...NOTES, "Bad.md": "---\na: b: c\n---\n```\n" });
  const { json, stderr } = await vault.run(["links", "--json"]);
  assert.deepEqual(
    json.find(({ path }) => path === "Garage.md").links.map(({ text, target }) => [text, target]),
    [
      ["Drinks#Hot", "home/Drinks.md"],
      ["gone.png", null],
    ],
  );
  assert.equal(json.length, 4);
  assert.match(stderr, /Bad.md: The properties cannot be read.*line 2.*\n.*Bad.md: A code fence is never closed/);
  const { stdout } = await vault.run(["links", "--unresolved", "Garage.md"]);
  assert.match(stdout, /^Garage.md\n +1: +!\[\[gone.png\]\] → \(unresolved\)\n2 links in 1 note, 1 unresolved.\n$/);
  assert.equal((await vault.run(["links", "Nowhere.md", "--json"])).json.error.code, "not_found");
});

test("search prints a line for each query, however the file of queries was saved", async (t) => {
  const vault = temporaryVault(t, NOTES);
  const queries = "café\r\n\r\nrivers\r\nzzz";
  for (const bytes of [
    Buffer.from(`\uFEFF${queries}`),
    Buffer.from(`\uFEFF${queries}`, "utf16le"),
    Buffer.from(queries, "latin1"),
  ]) {
    vault.write("queries", bytes);
    const { stdout } = await vault.run(["search", "--queries", join(vault.root, "queries"), "--limit", "1", "--json"]);
    const results = stdout
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line));
    assert.deepEqual(
      results.map(({ query, hits }) => [query, hits.map(({ path, line, snippet }) => `${path}:${line} ${snippet}`)]),
      [
        ["café", ["home/Drinks.md:5 Café au lait is not."]],
        ["rivers", ["Walk.md:1 The river is cold."]],
        ["zzz", []],
      ],
    );
  }
  vault.write("Scan.md", new Uint8Array(64));
  assert.match((await vault.run(["search", "tea"])).stderr, /Scan.md: The file holds binary data/);
  assert.equal((await vault.run(["search"])).exit, 2);
  assert.equal((await vault.run(["search", "tea", "--limit", "0"])).exit, 2);
});

test("a plain folder is left as it was, and a wiki gets a cache that may be damaged", async (t) => {
  const vault = temporaryVault(t, { ...NOTES, "Long.md": "Many plain words. ".repeat(10_000) });
  const expected = (await vault.run(["search", "tea"])).stdout;
  assert.match(expected, /^1\. home\/Drinks.md:3\n {3}Green tea/);
  await vault.run(["links"]);
  assert.ok(!existsSync(join(vault.root, ".obsidian")));

  vault.write("wiki/schema.md", "");
  await vault.run(["search", "tea"]);
  assert.ok(readdirSync(join(vault.root, STATE, "index")).includes("head.bin"));
  assert.equal((await vault.run(["search", "tea"])).stdout, expected);
  vault.write(`${STATE}/index/0.bin`, "damaged");
  assert.equal((await vault.run(["search", "tea"])).stdout, expected);
});

for (const [provider, path, variable, header] of [
  ["openai", "/v1/embeddings", "OPENAI_API_KEY", "authorization"],
  ["ollama", "/api/embed", "OLLAMA_API_KEY", "authorization"],
  ["google", "/v1beta/models/m:batchEmbedContents", "GEMINI_API_KEY", "x-goog-api-key"],
]) {
  test(`${provider}'s embeddings find a note that shares no word with the query`, async (t) => {
    const [vault, server] = [temporaryVault(t, NOTES), await startEmbeddingServer(t)];
    const args = ["search", "infusion", "--json", "--embedding", `${provider}:m`, "--embedding-url", server.origin];
    assert.deepEqual(paths(await vault.run(args, { env: { [variable]: "secret" } })), ["home/Drinks.md"]);
    assert.equal(server.calls[0].url, path);
    assert.match(server.calls[0].headers[header], /secret$/);
  });
}

test("only new passages are embedded, and a failing provider costs only a warning", async (t) => {
  const [vault, server] = [temporaryVault(t, NOTES), await startEmbeddingServer(t)];
  const search = (query, model = "m") => {
    server.texts.length = 0;
    return vault.run([
      "search",
      query,
      "--json",
      "--embedding",
      `compatible:${model}`,
      "--embedding-url",
      server.origin,
    ]);
  };
  const long = `${"The river is cold. ".repeat(52)}\n\n`;
  vault.write("Walk.md", long);
  await search("stream");
  vault.write("Walk.md", `${long}We went there by car that day.`);
  rmSync(join(vault.root, "Garage.md"));
  assert.deepEqual(paths(await search("automobile")), ["Walk.md"]);
  assert.deepEqual(server.texts, ["Walk\nWe went there by car that day.", "automobile"]);
  assert.deepEqual(paths(await search("automobile folder:home")), []);
  await search("automobile", "other");
  assert.equal(server.texts.length, 4);

  for (const failure of [{ status: 401, body: { error: "no" } }, { body: { data: [] } }, { body: {} }]) {
    server.failure = failure;
    const result = await search("tea", "other");
    assert.deepEqual([result.exit, paths(result)], [0, ["home/Drinks.md"]]);
    assert.match(result.stderr, /Searched by words only\. \S/);
  }
});

test("embedding stops at the spending cap, and goes on from there", async (t) => {
  const server = await startEmbeddingServer(t);
  const embedding = { provider: "compatible", name: "m", base_url: server.origin };
  const notes = Object.fromEntries(["A", "B", "C"].map((name) => [`${name}.md`, `${name} is cold. `.repeat(70)]));
  const vault = temporaryVault(t, { ...notes, [`${STATE}/data.json`]: JSON.stringify({ embedding, max_tokens: 350 }) });
  assert.match((await vault.run(["search", "tea"])).stderr, /Stopped at the spending cap/);
  assert.equal(server.texts.length, 1);
  await vault.run(["search", "tea"]);
  assert.deepEqual(
    server.texts.map((text) => text[0]),
    ["A", "B"],
  );
});

test("only the chosen folders are sent for embedding", async (t) => {
  const server = await startEmbeddingServer(t);
  const embedding = { provider: "compatible", name: "m", base_url: server.origin };
  const vault = temporaryVault(t, {
    ...NOTES,
    [`${STATE}/data.json`]: JSON.stringify({ embedding, embedding_folders: ["home/"] }),
  });
  await vault.run(["search", "tea", "--embedding", "none"]);
  assert.deepEqual(server.texts, []);
  await vault.run(["search", "tea"]);
  assert.deepEqual(server.texts, ["Drinks\nGreen tea is steeped.\nCafé au lait is not.", "tea"]);
  const { models } = (await vault.run(["spend", "--json"])).json;
  assert.deepEqual([models[0].model, models[0].usage.calls], ["compatible:m", server.calls.length]);
});

test("a model's grades reorder the hits, and its nonsense does not", async (t) => {
  const replies = ['{"grades": [{"note": 1, "grade": 0}, {"note": 2, "grade": 3}, {"note": 99, "grade": 3}]}', "Sure!"];
  const server = await startModelServer(({ index }) => replies[index]);
  t.after(() => server.close());
  const vault = temporaryVault(t, { "A.md": "tea tea", "B.md": "tea and more" });
  const args = [
    "search",
    "tea",
    "--json",
    "--limit",
    "1",
    "--rerank",
    "--model",
    "compatible:m",
    "--base-url",
    server.url(),
  ];
  assert.deepEqual(paths(await vault.run(args)), ["B.md"]);
  assert.match(server.calls[0].prompt, /{"note":2,"title":"B","excerpt":"tea and more"}/);
  const result = await vault.run(args);
  assert.deepEqual(paths(result), ["A.md"]);
  assert.match(result.stderr, /not reranked/);
});
