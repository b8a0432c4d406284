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
      "1. It is red.[99]",
      "Its piers stand on land for the sake of the salmon.{salmon}",
    ]);
    await obsidian.screenshots("ask-start");
    await ask("When did the Halvorsen Bridge open?");
    await view.getByRole("link", { name: "Quote 1: Road agency report" }).click();
    const place = () =>
      obsidian.page.evaluate(() => [app.workspace.getActiveFile()?.path, app.workspace.getLeaf(false).eState]);
    await obsidian.until(async () => (await place())[0] !== undefined);
    assert.deepEqual(await place(), ["raw/Road agency report.md", { line: 3 }]);
    assert.match(await view.locator(".catena-answer").innerText(), /It is red\. Unsupported/);
    await view.getByText("1 sentence failed the check").click();
    await view.getByText(/^Read \d+ passages · \d+ tokens/).click();
    await obsidian.screenshots("ask-answer");

    await ask("Why are its piers on land?");
    await view.getByText("for the sake of the salmon").waitFor();
    assert.match(
      server.calls.findLast(({ task }) => task === "ask").prompt,
      /The owner asked: When did the Halvorsen Bridge open\?/,
    );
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

test("sentences are drawn as they come, and none of an answer that breaks or is stopped stays", { skip }, async (t) => {
  const active = '<img src="data:," onerror="throw 1"> ![a](picture.png) [[Note]] <% run() %>';
  const replies = [
    { text: "<think>secret</think>It spans the Tana.{spans}\n\nIt opened in 1066.{opened}\n\nAnd", mishap: "hang" },
    { text: "It spans the Tana.{spans}\n\nAnd", mishap: "reset" },
  ];
  const { obsidian, view, ask } = await open(t, replies, { compiled: false });
  await ask("When did the Halvorsen Bridge open?");
  await view.getByText("It spans the Tana.").waitFor();
  assert.equal(await view.locator(".catena-draft").textContent(), "It spans the Tana.\u2060[1]");
  await obsidian.screenshots("ask-streaming");
  await obsidian.click("Stop");

  await obsidian.click("Try again");
  await view.getByRole("alert").waitFor();
  assert.doesNotMatch(await view.innerText(), /1066|Tana|Save as/);

  replies.splice(0, 2, `It spans the Tana.{spans}\n\nNOT FROM THE VAULT\nLook ${active}`);
  await obsidian.click("Try again");
  await view.getByText("run()").waitFor();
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
  await view.getByText("Remember: I want answers in German").waitFor();
  assert.ok(!obsidian.exists("wiki/memory.md"));
  await obsidian.click("Remember", view);
  await view.getByText("Done.").waitFor();
  assert.match(obsidian.read("wiki/memory.md"), /- I want answers in German \*\(\d{4}-\d\d-\d\d, Ask the wiki\)\*/);
  await ask("Forget what I said about German");
  await view.getByText("This cannot be undone.").waitFor();
  await obsidian.click("Forget", view);
  await view.getByText("Forgotten.").waitFor();
  assert.doesNotMatch(obsidian.read("wiki/memory.md"), /German/);
});

test("draws a rich answer, turns it into a page, and keeps the conversation across a restart", { skip }, async (t) => {
  const manual =
    "Start the monitor of the Halvorsen Bridge so.\n\n```sh\nmonitor --piers 2\n```\n\nIts load is $w l^2 / 8$.";
  const answer = [
    "The [[Halvorsen Bridge]] cost 710 million kroner.{710} It was audited in the second year after it opened.{opened}{audited}[inference]",
    "## Dates\n\n| Event | When |\n|-|-|\n| Opened | September 2020{opened} |\n| Audited | March 2022{audited} |",
    "1. **Load:** Its load is $w l^2 / 8$.{load}\n2. Start the monitor so:{Start}\n\n```sh\nmonitor --piers 2\n```",
    "### Bending\n\n$$w l^2 / 8$${load}\n\nIt is painted red.[99]\n\nNOT FOUND: the paint contract",
    "NOT FROM THE VAULT\nAsk the road agency for the final accounts.",
  ].join("\n\n");
  const save = { calls: [{ name: "propose_change", arguments: { action: "save", text: "Dates" } }] };
  const files = { ...SOURCES, "raw/Manual.md": manual };
  const { obsidian, view, ask } = await open(t, [answer, "1. It is painted red.[99]", save], { files });
  await ask("What do I know about the Halvorsen Bridge?");
  await view.getByText("Not from the vault").waitFor();
  assert.equal(await view.locator("pre").textContent(), "monitor --piers 2");
  assert.deepEqual(await view.getByRole("columnheader").allTextContents(), ["Event", "When"]);
  assert.deepEqual(await view.locator(".catena-answer .catena-badge").allTextContents(), ["Inference", "Unsupported"]);
  await view.getByText("To look for: the paint contract").waitFor();
  assert.equal(await view.locator("math").count(), 2);
  await obsidian.screenshots("ask-rich");
  await view.getByText("Not from the vault").scrollIntoViewIfNeeded();
  await obsidian.screenshots("ask-rich-end");

  await ask("Turn that into a page");
  await view.getByText("as the page “Dates”").waitFor();
  await obsidian.screenshots("ask-proposal");
  await obsidian.click("Show the changes", view);
  await obsidian.click("Apply", obsidian.dialog);
  await view.getByText("Done.").waitFor();
  assert.match(obsidian.read("wiki/answers/Dates.md"), /\| Opened \| September 2020\[\^c-/);
  await obsidian.click("Undo", view);
  await obsidian.click("Undo", obsidian.dialog);
  await obsidian.until(() => !obsidian.exists("wiki/answers/Dates.md"));
  await obsidian.idle();

  const state = await obsidian.page.evaluate(() => app.workspace.getLeavesOfType("catena-ask")[0].view.getState());
  await obsidian.restart();
  const restore = (state) => app.workspace.getRightLeaf().setViewState({ type: "catena-ask", active: true, state });
  await obsidian.page.evaluate(restore, state);
  const again = obsidian.view("catena-ask");
  await again.getByRole("columnheader", { name: "Event" }).waitFor();
  await obsidian.click("Conversations", again);
  await again.getByText("1 question").waitFor();
  await obsidian.screenshots("ask-conversations");
  await again.getByRole("link", { name: "What do I know" }).click();
  await again.getByRole("columnheader", { name: "Event" }).waitFor();
  await obsidian.click("Conversations", again);
  await again.getByRole("button", { name: /^Delete “What do I know/ }).click();
  await obsidian.click("Delete", obsidian.dialog);
  await again.getByText("No conversations yet.").waitFor();
});

test("Stop also stops the saving of an answer", { skip }, async (t) => {
  const { obsidian, view, ask, server } = await open(t, ["It opened in September 2020.{opened}"], { compiled: false });
  await ask("When did the Halvorsen Bridge open?");
  await obsidian.click("Save as a page", view);
  await obsidian.dialog.getByLabel("Form").selectOption("timeline");
  server.hangsOn = "form";
  await obsidian.click("Save", obsidian.dialog);
  await obsidian.until(() => server.calls.some(({ task }) => task === "form"));
  await obsidian.click("Stop", view);
  await server.calls.at(-1).closed;
  await obsidian.idle();
  assert.ok(!obsidian.exists("wiki"));
});

test("a question can be limited to the open note", { skip }, async (t) => {
  const replies = ["It cost 710 million kroner.{710}"];
  const { obsidian, view, ask, server } = await open(t, replies, { compiled: false });
  await obsidian.page.evaluate(() => app.workspace.getLeaf(false).openFile(app.vault.getFileByPath("raw/Audit.md")));
  await view.getByLabel("What to read").selectOption("note");
  await ask("Sum this up");
  await view.getByText("1 quote", { exact: true }).waitFor();
  assert.doesNotMatch(server.calls[0].prompt, /Tana/);
});

test("a question can be limited to a folder", { skip }, async (t) => {
  const files = { ...SOURCES, "raw/boats/Ferry.md": "The Ferry cost 12 million kroner." };
  const { obsidian, view, ask, server } = await open(t, ["The Ferry cost 12 million kroner.{kroner}"], {
    files,
    compiled: false,
  });
  await view.getByLabel("What to read").selectOption("folder");
  await obsidian.page.locator(".suggestion-item", { hasText: "raw/boats" }).click();
  await ask("What did it cost?");
  await view.getByText("1 quote", { exact: true }).waitFor();
  assert.doesNotMatch(server.calls[0].prompt, /710/);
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
