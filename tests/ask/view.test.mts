// The Ask view, memory and the evaluation, in Chromium under the stand-in for Obsidian, with a scripted model.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openObsidian, skip } from "../obsidian/index.mts";
import { SOURCES, startAnswering } from "./support.mts";

async function open(t, replies, { compiled = true, files = SOURCES } = {}) {
  const server = await startAnswering(t, replies);
  const settings = { model: { provider: "compatible", name: "scripted", base_url: server.url() } };
  const obsidian = await openObsidian(t, { files, settings });
  if (compiled) await obsidian.page.evaluate(() => standIn.plugin.catena.core.call("compile", {}));
  await obsidian.command("ask");
  const view = obsidian.view("catena-ask");
  const ask = async (question) => {
    await view.getByRole("textbox").fill(question);
    await view.getByRole("textbox").press("Enter");
  };
  return { obsidian, view, ask, server };
}

test(
  "asks, opens a citation, follows up, mends a page, saves the answer and finds it in the index",
  { skip },
  async (t) => {
    const { obsidian, view, ask, server } = await open(t, [
      "The Halvorsen Bridge opened in September 2020.{opened} It crosses the Tana.{spans} It is red.[99]",
      "Its piers stand on land for the sake of the salmon.{salmon}",
    ]);
    await obsidian.screenshots("ask-start");
    await ask("When did the Halvorsen Bridge open?");
    await view.getByRole("link", { name: "Quote 1: Road agency report" }).click();
    const place = () =>
      obsidian.page.evaluate(() => [app.workspace.getActiveFile()?.path, app.workspace.getLeaf(false).eState]);
    await obsidian.until(async () => (await place())[0] !== undefined);
    assert.deepEqual(await place(), ["raw/Road agency report.md", { line: 3 }]);
    assert.doesNotMatch(await view.locator(".catena-answer").innerText(), /red/);
    await view.getByText("1 sentence failed the check").click();
    await view.getByText(/^Read \d+ passages · \d+ tokens/).click();
    await obsidian.screenshots("ask-answer");

    await ask("Why are its piers on land?");
    await view.getByText("for the sake of the salmon").waitFor();
    assert.match(server.calls.at(-1).prompt, /Q: When did the Halvorsen Bridge open\?/);
    await view.getByText("1 quote", { exact: true }).click();
    await obsidian.screenshots("ask-follow-up");
    await obsidian.click("Add to Halvorsen Bridge");
    await obsidian.until(() => obsidian.read("wiki/entities/Halvorsen Bridge.md").includes("salmon"));

    await view.getByRole("button", { name: "Save as a page" }).first().click();
    await obsidian.screenshots("ask-save");
    await obsidian.dialog.getByLabel("Form").selectOption("canvas");
    await obsidian.click("Save", obsidian.dialog);
    await view.getByText("Saved as").waitFor();
    assert.match(
      obsidian.read("wiki/index.md"),
      /## Answers\n\n- \[\[wiki\/answers\/When did the Halvorsen Bridge open\|/,
    );
    assert.equal(JSON.parse(obsidian.read("wiki/answers/When did the Halvorsen Bridge open.canvas")).nodes.length, 4);
  },
);

test("a streaming answer is only ever text, and none of one that breaks or is stopped stays", { skip }, async (t) => {
  const active = '<img src="data:," onerror="throw 1"> ![a](picture.png) [[Note]] <% run() %>';
  const replies = [
    { text: `<think>secret</think>Look ${active}`, mishap: "hang" },
    { text: "It opened in 1066", mishap: "reset" },
  ];
  const { obsidian, view, ask } = await open(t, replies, { compiled: false });
  await ask("When did the Halvorsen Bridge open?");
  await view.getByText("run()").waitFor();
  assert.equal(await view.locator(".catena-draft").textContent(), `Look ${active}`);
  assert.equal(await view.locator(".catena-draft *").count(), 0);
  await obsidian.screenshots("ask-streaming");
  await obsidian.click("Stop");

  await obsidian.click("Try again");
  await view.getByRole("alert").waitFor();
  assert.doesNotMatch(await view.innerText(), /1066|Look|Save as/);

  replies.splice(0, 2, `It opened ${active}.{opened}`);
  await obsidian.click("Try again");
  await view.locator(".catena-answer").waitFor();
  assert.equal(await view.locator(".catena-answer p > :not(sup)").count(), 0);

  await obsidian.page.evaluate(() => standIn.plugin.catena.settings.update({ review_single: false }));
  await obsidian.click("Compile it");
  await view.getByRole("button", { name: "Compile it" }).waitFor({ state: "detached" });
  assert.ok(obsidian.exists("wiki/entities/Halvorsen Bridge.md"));
});

test("an empty vault says so, and memory is kept and forgotten on request", { skip }, async (t) => {
  const { obsidian, view, ask } = await open(t, [], { compiled: false, files: {} });
  await ask("What is here?");
  await view.getByText("There is nothing to ask yet").waitFor();
  await ask("Remember that I want answers in German");
  await view.getByText("Remembered: I want answers in German").waitFor();
  assert.match(obsidian.read("wiki/memory.md"), /- I want answers in German \*\(\d{4}-\d\d-\d\d, Ask the wiki\)\*/);
  await ask("Forget German");
  await obsidian.click("Forget", obsidian.dialog);
  await view.getByText("Forgotten.").waitFor();
  assert.doesNotMatch(obsidian.read("wiki/memory.md"), /German/);
});

test("the evaluation command writes its note and opens it", { skip }, async (t) => {
  const files = { ...SOURCES, "questions.csv": "question,answer\nWhen did the Halvorsen Bridge open?,2020\n" };
  const { obsidian } = await open(t, ["In 2020.{opened}"], { files });
  await obsidian.command("evaluate");
  await obsidian.dialog.getByLabel("Questions").selectOption("questions.csv");
  await obsidian.screenshots("evaluate");
  await obsidian.click("Evaluate", obsidian.dialog);
  const active = () => obsidian.page.evaluate(() => app.workspace.getActiveFile()?.path);
  await obsidian.until(active);
  assert.match(obsidian.read(await active()), /\| Correct \| 100% \(21–100\) \|/);
});

test("the palette remembers and forgets too", { skip }, async (t) => {
  const { obsidian } = await open(t, [], { compiled: false, files: {} });
  const isKept = () => obsidian.exists("wiki/memory.md") && obsidian.read("wiki/memory.md").includes("metric units");
  await obsidian.command("remember");
  await obsidian.dialog.getByRole("textbox").fill("I want metric units");
  await obsidian.click("Remember", obsidian.dialog);
  await obsidian.until(isKept);
  await obsidian.idle();
  await obsidian.command("forget");
  await obsidian.click("Forget", obsidian.dialog);
  await obsidian.dialog.getByText("this cannot be undone").waitFor();
  assert.ok(isKept());
  await obsidian.click("Forget", obsidian.dialog);
  await obsidian.idle();
  assert.ok(!isKept());
});
