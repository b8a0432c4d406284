// The commands that the plugin gives to Obsidian's own command line.
import assert from "node:assert/strict";
import { test } from "node:test";
import { skip } from "../obsidian/index.mts";
import { BRIDGE, REPORT, openWiki } from "./setup.mts";

test("Obsidian's command line compiles, reads, retracts and undoes, without a dialog", { skip }, async (t) => {
  const { obsidian } = await openWiki(t, { settings: { review_single: true, ask_model: { provider: "builtin" } } });
  const run = (name, ...words) =>
    obsidian.page.evaluate((args) => standIn.runCli(args), [`catena-wiki:${name}`, ...words]);
  const hasPage = async () => BRIDGE in (await obsidian.files());

  assert.match(await run("status"), /^New: raw\/Road report\.md$/m);
  assert.match(await run("compile", "dryrun"), /^Error: .*no option dryrun/);
  assert.match(await run("compile", "path="), /^Error: Give path=/);
  assert.match(await run("compile", "path=raw/None.md"), /^Error: [^]*None\.md/);
  assert.match(await run("compile", `path=${REPORT}`, "dry-run"), /^\+.*657 million[^]*Nothing was written\.$/m);
  assert.equal(await hasPage(), false);

  assert.ok(JSON.parse(await run("compile", `path=${REPORT}`, "json")).changed.includes(BRIDGE));
  assert.match(await run("search", "query=Halvorsen Bridge"), /^wiki\/entities\/Halvorsen Bridge\.md:\d+/m);
  assert.match(await run("ask", "question=What did the bridge cost?"), /^\[\d\] raw\/Road report\.md: “.*657 million/m);
  assert.ok(JSON.parse(await run("lint", "json")).findings.some(({ path }) => path === "raw/State audit.md"));
  assert.match(await run("retract", `path=${REPORT}`), /^Retracted: raw\/Road report\.md$/m);
  assert.equal(await hasPage(), false);
  await run("undo");
  assert.equal(await hasPage(), true);

  await obsidian.page.evaluate(() => standIn.disable());
  assert.equal(await obsidian.page.evaluate(() => app.cliHandlers.size), 0);
});
