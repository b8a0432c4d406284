// Following and research in the stand-in, which lends no Node modules and so reaches the web as a phone does.
import assert from "node:assert/strict";
import { test } from "node:test";
import { TAVILY_KEY, startSearch } from "../follow/search-service.mts";
import { feedOf, startServer } from "../follow/support.mts";
import { PLUGIN_FOLDER, openObsidian, skip } from "../obsidian/index.mts";
import { openWiki, script } from "./setup.mts";

const LIST = "wiki/catena-following.md";

test("a feed is followed, refreshed from the home view and unfollowed", { skip }, async (t) => {
  const entries = { Ice: "The Tana River freezes in November." };
  const site = await startServer(t, () => ({ body: feedOf(entries) }));
  const obsidian = await openObsidian(t, { files: { [LIST]: "- `imaps://ada@mail.example/INBOX` My mail\n" } });
  await obsidian.command("follow");
  await obsidian.dialog.getByLabel("Address").fill(`${site.url}/feed`);
  await obsidian.screenshots("follow");
  await obsidian.click("Follow");
  await obsidian.notices.getByText(/^Following http/).waitFor();
  assert.match(obsidian.read("raw/River news/Ice.md"), /November/);

  await obsidian.command("open-home");
  const home = obsidian.view("catena-home");
  Object.assign(entries, { Ice: "The Tana River freezes in October.", Fish: "It has salmon." });
  await obsidian.click("Refresh", home);
  await home.getByText("Refreshed: 1 new, 1 changed").waitFor();
  await home.getByText("only the command line can refresh").waitFor();
  await obsidian.screenshots("home-following");
  const files = obsidian.files();
  await obsidian.command("refresh");
  await home.getByText("Nothing is new").waitFor();
  assert.deepEqual(obsidian.files(), files);

  await obsidian.click("Unfollow", home.getByRole("listitem").filter({ hasText: "My mail" }));
  await home.getByText("No longer following My mail").waitFor();
  await obsidian.command("unfollow");
  await obsidian.page.locator(".suggestion-item", { hasText: "River news" }).click();
  // The view may show a running job's changes before they are on disk.
  await home.getByText("No longer following River news").waitFor();
  await home.getByRole("heading", { name: /^Following/ }).waitFor({ state: "detached" });
  assert.deepEqual([obsidian.read(LIST).trim(), obsidian.exists("raw/River news/Fish.md")], ["", true]);
});

test("stopping ends the wait for a site that hangs", { skip }, async (t) => {
  const site = await startServer(t, () => ({}));
  const obsidian = await openObsidian(t);
  await obsidian.command("add-source");
  await obsidian.dialog.getByLabel("Addresses, one a line").fill(site.url);
  await obsidian.click("Add");
  await site.waiting;
  await obsidian.page.evaluate(() => standIn.plugin.catena.jobs.current.cancel());
  await obsidian.idle();
  await site.hungUp;
});

test(
  "research is off at first, sends the queries as they were edited, and saves what is ticked",
  { skip },
  async (t) => {
    const search = await startSearch(t);
    const reply = (call) => (call.task === "research" ? '{"queries": ["Tana ice", "Tana thaw"]}' : script(call));
    const files = { "Questions.md": "- When does the [[Tana River|Tana]] freeze?" };
    const { obsidian, server } = await openWiki(t, { reply, files });
    await obsidian.command("research");
    await obsidian.click("Open settings", obsidian.dialog);
    const row = (name) => obsidian.setting("Following and research", name);
    await row("Search service").locator("select").selectOption("searxng");
    await row("Base URL").locator("input").fill(search.url);
    await obsidian.until(() => obsidian.read(`${PLUGIN_FOLDER}/data.json`).includes(search.url));
    await row("Base URL").scrollIntoViewIfNeeded();
    await obsidian.screenshots("settings-research");
    await obsidian.page.evaluate(() => app.setting.close());

    await obsidian.openNote("Questions.md");
    await obsidian.editor.goAfter("When");
    await obsidian.command("research");
    assert.equal(await obsidian.dialog.getByLabel("Question or subject").inputValue(), "When does the Tana freeze?");
    await obsidian.click("Propose queries");
    const queries = obsidian.dialog.getByLabel("Queries, one a line");
    assert.deepEqual([await queries.inputValue(), search.queries, server.calls.length], ["Tana ice\nTana thaw", [], 1]);
    await obsidian.screenshots("research-queries");
    await queries.fill("Tana ice\n\nTana salmon");
    await obsidian.click("Search", obsidian.dialog);
    await obsidian.dialog.getByLabel("Fish <b>& chips").waitFor();
    assert.deepEqual([search.queries, search.site.asked], [["Tana ice", "Tana salmon"], []]);
    await obsidian.dialog.getByLabel("Ice", { exact: true }).check();
    await obsidian.screenshots("research-results");
    await obsidian.click("Save as sources");
    await obsidian.notices.getByText("Saved a page").waitFor();
    assert.deepEqual([obsidian.exists("raw/Ice.md"), search.site.asked.length], [true, 1]);
  },
);

test("a wanted page offers research, and Tavily's key comes from the secret storage", { skip }, async (t) => {
  const search = await startSearch(t);
  const page = "---\ntype: entity\n---\nIt crosses the [[Tana River]].\n";
  const obsidian = await openObsidian(t, {
    files: { "wiki/entities/Bridge.md": page, "wiki/entities/Ferry.md": page.replace("It", "The ferry") },
    settings: { welcomed: true, web_search: { service: "tavily", base_url: search.url }, secrets: { tavily: "own" } },
    secrets: { own: TAVILY_KEY },
  });
  await obsidian.command("lint");
  await obsidian.view("catena-health").getByText("Wanted pages").click();
  await obsidian.page.getByRole("button", { name: "Search the web" }).first().click();
  await obsidian.click("Search", obsidian.dialog);
  await obsidian.dialog.getByText("2 pages were found").waitFor();
  assert.deepEqual(search.queries, ["Tana River"]);
});
