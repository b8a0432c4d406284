// Following Notion through the built command line, against a loopback server whose replies have the SDK's types.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Client } from "@notionhq/client";
import { PNG } from "../sources/support.mts";
import { temporaryVault } from "../support/cli.mts";
import { DATABASE, ROOT, ROW, SOURCE, workspace } from "./notion-workspace.mts";
import { followingVault, startServer } from "./support.mts";

const TOKEN = "ntn_test_0123456789";
const bare = (id: string): string => id.replaceAll("-", "");

async function startNotion(t) {
  const state = { month: "November", isBusy: false, redirect: "" };
  const failure = (status, code, message) => ({ status, body: { object: "error", status, code, message } });
  const server = await startServer(t, ({ method, url, headers }) => {
    if (url.pathname === "/ice.png") return { body: PNG };
    if (state.redirect) return { status: 307, body: "", headers: { location: state.redirect } };
    if (headers.authorization !== `Bearer ${TOKEN}`) return failure(401, "unauthorized", "API token is invalid.");
    if (state.isBusy) return ((state.isBusy = false), failure(429, "rate_limited", "Slow down."));
    const path = url.pathname.slice("/v1".length).replace(/(\w{8})(\w{4})(\w{4})(\w{4})(\w{12})/, "$1-$2-$3-$4-$5");
    // The address of a file is signed anew each time.
    const reply = workspace(`${url.origin}/ice.png?signature=${server.asked.length}`, state.month);
    const body = reply(method, path, url.searchParams.get("start_cursor"));
    return body ? { body } : failure(404, "object_not_found", "Could not find it.");
  });
  return { ...server, state, options: ["--notion-api", `${server.url}/v1`] };
}

const EXPECTED = String.raw`## Ice

The Tana River freezes in November. The Tana River thaws in May.

The toll is \~\~40\~\~ 50, says [the agency](https://roads.example/).

Drag grows with \$v\^2\$. &lt;img src=x> \[\[Note\]\]

- ☐ Measure the ice
1. Drill

	Mind the edge.
	1. Twice
2. Read

More

> It holds a horse.

~~~python
depth = 3
print(depth)
~~~

| Year | Depth |
| --- | --- |
| 2020 | 3 |

![[PICTURE|The ice]]
`.replaceAll("~~~", "```");

test("a followed page, with the pages and rows below it, reaches a cited page and is refreshed", async (t) => {
  const notion = await startNotion(t);
  const { vault, run, compile, assertSettled } = await followingVault(t, { NOTION_TOKEN: TOKEN }, notion.options);
  notion.state.isBusy = true;
  const { added, warnings } = await run("follow", `https://www.notion.so/team/River-${bare(ROOT)}?pvs=4`);
  assert.deepEqual(added, [
    "raw/Notion/River.md",
    "raw/Notion/River/Fish.md",
    "raw/Notion/River/Bridges/Halvorsen Bridge.md",
  ]);
  assert.deepEqual(warnings, ["River: these stayed in Notion: Depths.xlsx, form, unshared block."]);
  const bodyOf = (path) => vault.read(path).split("\n---\n")[1];
  assert.equal(bodyOf(added[0]).replace(/raw\/assets\/\w+\.png/, "PICTURE"), EXPECTED);
  const properties = [
    "Built: 2017-01-09 to 2020-09-15",
    "Code: BR-7",
    "Cost: 657",
    "Double: 1314",
    "Kind: Road, Cable",
    "Open: ☐",
  ];
  assert.equal(bodyOf(added[2]), `- Halvorsen Bridge\n${properties.map((line) => `\t- ${line}\n`).join("")}`);
  assert.equal(notion.asked.find(({ url }) => url.pathname === "/ice.png").headers.authorization, undefined);

  await compile();
  assert.match(vault.read("wiki/entities/Tana River.md"), /\]\]: “The Tana River freezes in November\./);
  await assertSettled();
  notion.state.month = "October";
  assert.deepEqual((await run("refresh")).updated, [added[0]]);
  assert.ok(!JSON.stringify(vault.files()).includes(TOKEN));
});

test("a database is followed with the very requests that the SDK makes", async (t) => {
  const notion = await startNotion(t);
  const taken = () =>
    notion.asked.splice(0).map(({ method, url, headers, body }) => {
      return [method, url.href, headers["notion-version"], headers.authorization, headers["content-type"], body];
    });
  const { run } = await followingVault(t, { NOTION_TOKEN: TOKEN }, notion.options);
  assert.deepEqual((await run("follow", `notion:${DATABASE}`)).added, ["raw/Notion/Bridges/Halvorsen Bridge.md"]);
  const ours = taken();

  const sdk = new Client({ auth: TOKEN, baseUrl: notion.url, logger: () => {} });
  await assert.rejects(sdk.pages.retrieve({ page_id: bare(DATABASE) }), { code: "object_not_found" });
  await sdk.databases.retrieve({ database_id: bare(DATABASE) });
  await sdk.dataSources.query({ data_source_id: bare(SOURCE), page_size: 100 });
  await sdk.blocks.children.list({ block_id: bare(ROW), page_size: 100 });
  assert.deepEqual(ours, taken());
});

test("a missing or wrong token and an unshared page are named, and a redirect gets no token", async (t) => {
  const notion = await startNotion(t);
  const vault = temporaryVault(t);
  const failure = async (NOTION_TOKEN, id = ROOT) => {
    const { json } = await vault.run(["follow", `notion:${id}`, ...notion.options, "--json"], {
      env: { NOTION_TOKEN },
    });
    return `${json.error.code}: ${json.error.message}`;
  };
  assert.match(await failure(""), /^settings: Notion needs .* NOTION_TOKEN/);
  assert.equal(notion.asked.length, 0);
  assert.match(await failure("wrong"), /^auth: Notion rejected the token/);
  assert.match(await failure(TOKEN, "f".repeat(32)), /^not_found: .*“Connections”/);
  const elsewhere = await startServer(t, () => ({ body: {} }));
  notion.state.redirect = elsewhere.url;
  assert.match(await failure(TOKEN), /status 307/);
  assert.deepEqual([elsewhere.asked, vault.files()], [[], {}]);
});
