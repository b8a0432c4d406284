// The official client drives every tool of the built command line. A script stands in for the agent.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { CLI, STATE, temporaryVault } from "../support/cli.mts";
import { GIT_ENV, repository } from "../support/git.mts";
import { startModelServer } from "../support/model-server.mts";
import { scriptedReply, takeScriptedInput } from "../support/scripted-model.mts";
import { assertValidWiki } from "../support/valid-wiki.mts";
import { AUDIT, BRIDGE, REPORT } from "./harness.mts";

const READING = "read_index search read_page read_source list_links read_log status find_path ask lint".split(" ");
const MANAGING = ["resolve", "rename", "merge", "retract", "undo"];
const RIVER = "wiki/entities/Tana River.md";

async function connect(t, vault, ...options) {
  const client = new Client({ name: "scripted", version: "1" });
  const args = [CLI, "mcp", "--vault", vault.root, ...options];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env: GIT_ENV, stderr: "ignore" }));
  t.after(() => client.close());
  const tool = async (name, input = {}, options = {}) => {
    const { content, isError = false } = await client.callTool({ name, arguments: input }, undefined, options);
    const parts = content.map(({ text }) => text);
    return { isError, parts, ...(parts[0].startsWith("{") && JSON.parse(parts[0])) };
  };
  return { tool, names: (await client.listTools()).tools.map(({ name }) => name) };
}

async function answerAll(tool, turn, tamper = (reply) => reply) {
  while (turn.step) {
    const call = { task: turn.task, system: turn.parts[1], prompt: turn.parts[2] };
    takeScriptedInput(call);
    const reply = scriptedReply(call, ["Halvorsen Bridge", "Tana River"]);
    turn = await tool("answer_step", { step: turn.step, reply: tamper(reply) });
  }
  return turn;
}

test("an agent adds, compiles and reads without a key, and the core checks its work", async (t) => {
  const vault = temporaryVault(t, REPORT);
  const { tool, names } = await connect(t, vault, "--write");
  assert.equal((await tool("read_index")).error.code, "not_found");
  assert.deepEqual((await tool("status")).pending, [{ path: "raw/Report.md", status: "new" }]);

  const abandoned = await tool("compile");
  assert.equal(abandoned.task, "plan");
  assert.equal((await tool("add_source", { title: "Audit", text: "Words." })).error.code, "busy");
  assert.equal((await tool("search", { query: "salmon" })).hits[0].path, "raw/Report.md");
  await tool("cancel_compile");
  assert.deepEqual(vault.files(), REPORT);

  const first = await tool("compile");
  assert.match((await tool("answer_step", { step: abandoned.step, reply: {} })).error.message, /is waiting/);
  const again = await tool("answer_step", { step: first.step, reply: "Not JSON." });
  assert.equal(again.task, "plan");
  assert.equal((await answerAll(tool, again)).sources[0].status, "compiled");

  const audit = { title: "Audit", text: AUDIT["raw/Audit.md"] };
  assert.deepEqual((await tool("add_source", audit)).added, ["raw/Audit.md"]);
  assert.deepEqual((await tool("add_source", audit)).duplicates, ["raw/Audit.md"]);
  const misquote = (reply) => (typeof reply === "string" ? reply.replaceAll("in 2022", "in 1987") : reply);
  const report = await answerAll(tool, await tool("compile", { paths: ["raw/Audit.md"] }), misquote);
  assert.equal(report.sources[0].status, "partial");
  assert.doesNotMatch(vault.read(BRIDGE), /1987/);
  assert.match(vault.read(report.sources[0].page), /mcp-scripted/);
  assertValidWiki(vault.files(), { ...REPORT, "raw/Audit.md": vault.read("raw/Audit.md") });

  assert.match((await tool("read_index")).parts[1], /Halvorsen Bridge/);
  const [heading, prose] = (await tool("read_page", { page: "[[Halvorsen Bridge|it]]" })).parts;
  assert.match(heading, /^wiki\/entities\/Halvorsen Bridge\.md \(\d+ citations left out/);
  assert.match(prose, /cost 657 million kroner/);
  assert.doesNotMatch(prose, /\[\^|<!--/);
  assert.match((await tool("read_page", { page: BRIDGE, footnotes: true })).parts[1], /^\[\^c-.*“.*657 million/m);
  assert.ok((await tool("list_links", { page: BRIDGE })).links.includes(RIVER));
  assert.ok((await tool("list_links", { page: "Tana River" })).backlinks.includes(BRIDGE));
  assert.match((await tool("find_path", { from: "Halvorsen Bridge", to: RIVER })).steps[0].sentence, /spans/);
  assert.match((await tool("ask", { question: "What did the bridge cost?" })).citations[0].quote, /657 million/);
  vault.write(RIVER, `${vault.read(RIVER)}\nSee [[Nowhere]].\n`);
  assert.ok((await tool("lint")).findings.some(({ path, message }) => path === RIVER && /Nowhere/.test(message)));
  assert.match((await tool("read_source", { source: "Report", around: "salmon" })).parts[1], /salmon/);
  assert.match((await tool("read_log", { limit: 2 })).parts[1], /^## .*Overview\n[^#]*## .*Audit\n[^#]*$/);
  assert.ok(!names.some((name) => MANAGING.includes(name)));

  await t.test("what is outside the vault or hidden is refused", async () => {
    const outside = temporaryVault(t, { "Private.md": "Unshared." });
    const file = join(outside.root, "Private.md");
    vault.write(".hidden/Note.md", "Unshared.");
    vault.write(`${STATE}/data.json`, "{}");
    symlinkSync(file, join(vault.root, "Linked.md"));
    const before = vault.files();
    const paths = [file, `../${basename(outside.root)}/Private.md`, "Linked.md", ".hidden/Note.md"];
    for (const path of [...paths, `${STATE}/data.json`, "raw/../.obsidian"]) {
      const inputs = {
        read_page: { page: path },
        list_links: { page: path },
        read_source: { source: path },
        save_answer: { question: "Who?", answer: "Unshared.[1]", citations: [{ source: path, quote: "Unshared." }] },
        find_path: { from: path, to: BRIDGE },
        search: { query: "unshared", folder: path },
        compile: { paths: [path] },
        add_source: { url: path },
      };
      for (const [name, input] of Object.entries(inputs)) {
        const { isError, error } = await tool(name, input);
        assert.ok(isError, `${name} took ${path}`);
        assert.match(error.message, /outside the vault|hidden|symbolic link|not a web address/);
      }
    }
    assert.deepEqual((await tool("search", { query: "unshared" })).hits, []);
    assert.deepEqual(vault.files(), before);
  });
});

test("each of an agent's operations is a commit, and a local server is not fetched", async (t) => {
  const vault = temporaryVault(t);
  const git = repository(vault.root);
  const { tool } = await connect(t, vault, "--write", "--commit");
  const server = await startModelServer(() => "");
  t.after(() => server.close());
  assert.match((await tool("add_source", { url: server.url() })).error.message, /private address/);

  await tool("add_source", { title: "Report", text: REPORT["raw/Report.md"] });
  await answerAll(tool, await tool("compile"));
  assert.equal(git("log", "--format=%s"), "Compile Report\nAdd Report");
  assert.equal(git("status", "--porcelain"), "?? .obsidian/");
});

test("add_source keeps Markdown's structure and date, and nothing in it can run", async (t) => {
  const vault = temporaryVault(t);
  const { tool } = await connect(t, vault, "--write");
  const text = "---\ndate: 2026-03-09\n---\n## Plan\n\n1. Dig <img src=x>.\n   - Deep.\n\n```dataviewjs\nrun()\n```";
  await tool("add_source", { title: "Sync", text, author: "Ann Moe" });
  assert.match(vault.read("raw/Sync.md"), /published: 2026-03-09[^]*## Plan\n\n1\. Dig .*\n\t- Deep\.\n\n```\nrun\(\)/);
  assert.doesNotMatch(vault.read("raw/Sync.md"), /<img/);
  assert.match((await tool("read_source", { source: "Sync" })).parts[0], /Sync, by Ann Moe, 2026-03-09/);
});

test("an agent saves what its quotes bear out, and with --manage renames, retracts and undoes", async (t) => {
  const vault = temporaryVault(t, { ...REPORT, ...AUDIT });
  const { tool, names } = await connect(t, vault, "--manage");
  assert.deepEqual(names.slice(-MANAGING.length), MANAGING);
  await answerAll(tool, await tool("compile"));

  const question = "What did the bridge cost?";
  const { answer, citations } = await tool("ask", { question });
  const own = { question, answer: `${answer}\n\nIt cost 999 million.[1]`, citations, title: "Cost" };
  const saved = await answerAll(tool, await tool("save_answer", own));
  assert.match(vault.read(saved.page), /657 million kroner\.\[\^c-/);
  assert.match(saved.warnings[0], /999/);

  assert.equal((await tool("rename", { page: "Tana River", name: "Tana" })).page, "wiki/entities/Tana.md");
  assert.match((await tool("merge", { page: "Tana", into: BRIDGE, dry_run: true })).files[0].diff, /Tana/);
  await answerAll(tool, await tool("retract", { paths: ["raw/Report.md"] }));
  assert.doesNotMatch(vault.read(BRIDGE), /657/);
  await tool("undo");
  assert.match(vault.read(BRIDGE), /657/);
  assert.equal((await tool("resolve", { page: BRIDGE, id: "none" })).error.code, "not_found");
});

test("with --write an agent revises and compares, as the model", async (t) => {
  const vault = temporaryVault(t, { ...REPORT, ...AUDIT });
  const { tool } = await connect(t, vault, "--write");
  await answerAll(tool, await tool("compile"));
  const step = await tool("revise", { page: "Halvorsen Bridge", instruction: "Call the section Story" });
  assert.match(step.parts[2], /Call the section Story/);
  await answerAll(tool, step, (reply) => (typeof reply === "string" ? reply.replace("## Facts", "## Story") : reply));
  assert.match(vault.read(BRIDGE), /^## Story$/m);
  const { page } = await answerAll(tool, await tool("compare", { pages: ["Halvorsen Bridge", "Tana River"] }));
  assert.match(vault.read(page), /^type: comparison$[^]*\[\^c-/m);
  assert.equal((await tool("ask", { question: "Remember that the bridge cost a lot" })).kind, "quotes");
});

test("the vault's judge and caps hold for an agent too", async (t) => {
  const server = await startModelServer(({ prompt }) => {
    const costs = [...prompt.matchAll(/^Sentence (\d+): .*657 million/gm)];
    return JSON.stringify({ unsupported: costs.map(([, number]) => ({ sentence: Number(number), reason: "No." })) });
  });
  t.after(() => server.close());
  const judge = { provider: "compatible", name: "second", base_url: server.url() };
  const judged = temporaryVault(t, { ...REPORT, [`${STATE}/data.json`]: JSON.stringify({ judge, max_cost: 1 }) });
  const { tool } = await connect(t, judged, "--write");
  await answerAll(tool, await tool("compile"));
  assert.match(judged.read(BRIDGE), /opened in 2020/);
  assert.doesNotMatch(judged.read(BRIDGE), /657/);

  const capped = temporaryVault(t, { ...REPORT, [`${STATE}/data.json`]: JSON.stringify({ max_tokens: 100 }) });
  const { tool: cappedTool } = await connect(t, capped, "--write");
  assert.equal((await cappedTool("compile")).error.code, "budget");
});

test("a slow question reports progress, holds up no read, and can be cancelled", async (t) => {
  let onCall;
  const called = new Promise((resolve) => (onCall = resolve));
  const server = await startModelServer((call) => (onCall(call), { text: "It", mishap: "hang" }));
  t.after(() => server.close());
  const { tool } = await connect(
    t,
    temporaryVault(t, REPORT),
    "--model",
    "compatible:slow",
    "--base-url",
    server.url(),
  );
  const [cancellation, messages] = [new AbortController(), []];
  const options = { signal: cancellation.signal, onprogress: ({ message }) => messages.push(message) };
  const asking = tool("ask", { question: "What did the bridge cost?" }, options);
  const { closed } = await called;
  assert.equal((await tool("search", { query: "salmon" })).hits[0].path, "raw/Report.md");
  assert.ok(messages.includes("Thinking"), messages.join());
  cancellation.abort();
  await assert.rejects(asking);
  await closed;
});

test("without --write it only reads, and gives a long note in parts", async (t) => {
  const long = `a${"🌉".repeat(15_000)}`;
  const files = { "Long.md": long, "raw/Page.html": "<html><body><p>Tea grows on hills.</p></body></html>" };
  const { tool, names } = await connect(t, temporaryVault(t, files));
  assert.deepEqual(names, READING);
  const [heading, start] = (await tool("read_page", { page: "Long" })).parts;
  const rest = (await tool("read_page", { page: "Long", offset: Number(/offset=(\d+)/.exec(heading)[1]) })).parts[1];
  assert.ok(start.isWellFormed());
  assert.equal(start + rest, long);
  assert.equal((await tool("read_page", { page: "raw/Page.html" })).parts[1], "Tea grows on hills.");
});
