// `add` over real HTTP, on loopback. The guard against private addresses is tested in src/add, without a network.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { nodeWeb } from "../../plugin/sources/web";
import { temporaryVault } from "../support/cli.mts";
import { pdf } from "../support/pdf.mts";
import { DATA, PNG, startSite, withoutData } from "./support.mts";

const HTML = { "content-type": "text/html" };

test("a page, a paper, a feed and a thread are saved, and nothing else is fetched", async (t) => {
  const page =
    '<title>Tana</title><script src="/s.js"></script><p>Caf\xe9s line it. <a href="/x">More</a><img src="/a.png">';
  const site = await startSite(t, {
    "/short": [{ location: "/tana" }],
    "/tana": [
      { "content-type": "text/html; charset=iso-8859-1", "content-encoding": "gzip" },
      gzipSync(Buffer.from(page, "latin1")),
    ],
    "/a.png": [{}, PNG],
    "/2401.001": [{}, pdf([[["The Tana Bridge opened in the autumn.", 50, 600]]])],
    "/feed": [{}, "<rss><title>News</title><item><title>Alta</title><link>/alta</link></item></rss>"],
    "/alta": [HTML, "<p>The Alta is a river."],
    "/items/7": [{}, '{"author":"ann","title":"Bridges","text":"Which is best?"}'],
  });
  const vault = temporaryVault(t);
  const inputs = [...["short", "2401.001", "feed"].map((path) => `${site.url}/${path}`), "hn:7"];
  const args = ["add", ...inputs, "--full", "--hn-api", site.url, "--json"];
  const added = ["raw/Tana.md", "raw/2401.001.pdf", "raw/News/Alta.md", "raw/Hacker News/Bridges.md"];
  assert.deepEqual((await vault.run(args)).json.added, added);
  assert.deepEqual(site.asked, ["/short", "/tana", "/a.png", "/2401.001", "/feed", "/alta", "/items/7"]);
  assert.match(vault.read("raw/Tana.md"), /Cafés line it\..*\n\n!\[\[raw\/assets\/\w{16}\.png\]\]/);
  assert.deepEqual((await vault.run(args)).json.duplicates, added);
});

test("a request goes to the address that the core allowed, and stops at its limit", async (t) => {
  const site = await startSite(t, { "/big": [{ "content-encoding": "gzip" }, gzipSync(Buffer.alloc(2_000_000))] });
  const [http, zlib] = await Promise.all([import("node:http"), import("node:zlib")]);
  const request = { url: `${site.url.replace("127.0.0.1", "site.invalid")}/big`, addresses: ["127.0.0.1"] };
  const web = nodeWeb(async () => ({ http, zlib }), {});
  assert.equal((await web.fetch({ ...request, max_bytes: 2_000_000 }))[1].length, 2_000_000);
  await assert.rejects(web.fetch({ ...request, max_bytes: 1_000_000 }), { code: "too_large" });
});

test("both kinds of Notion export become notes whose links resolve", { skip: withoutData }, async (t) => {
  const vault = temporaryVault(t);
  const exports = ["Notion.Test.Export.zip", "notion-testspace.zip"].map((name) => join(DATA, "formats/notion", name));
  const { added } = (await vault.run(["add", ...exports, "--json"])).json;
  assert.ok(added.includes("raw/Notion/Habit Tracker.csv") && added.includes("raw/Notion/Notion-Testspace.md"));
  assert.ok(added.length < 20, "a database's bare rows are no notes");
  const notes = (await vault.run(["links", "--json"])).json.filter(({ path }) => path.startsWith("raw/"));
  const links = notes.flatMap((note) => note.links);
  assert.ok(links.length > 5);
  assert.deepEqual(
    links.filter(({ target }) => !target),
    [],
  );
});
