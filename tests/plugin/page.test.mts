// A page in Live Preview and in Reading view, on real CodeMirror. The stand-in imitates how the app draws the rest.
import assert from "node:assert/strict";
import { test } from "node:test";
import { lastSentenceStart, layoutOf, trailerLines } from "../../plugin/editor/layout.ts";
import { openObsidian, skip } from "../obsidian/index.mts";

const PAGE = "wiki/entities/Veyra array.md";
const BRIEF = "raw/Brief.md";
const FILES = {
  [BRIEF]: `# Brief

## History
The array began supplying Veyra in May. It had six turbines.

## Output
The north turbine gives 2 MW. Power grows with the cube of the current's speed.
`,
  "raw/Gazette.txt":
    "Harbour news follows. The array opened in June. It now has eight turbines.\n\nThe south turbine gives 3 MW.\n",
  "wiki/entities/Veyra.md": "---\ntype: entity\n---\nAn island.\n",
  [PAGE]: `---
type: entity
description: Tidal power station.
---
The array supplies [[wiki/entities/Veyra|Veyra]].[^c-a] ~~It has six turbines.~~[^c-b] It has **eight**.[^c-c] I saw it in June.[^mine]

It grew by a third. *(inference)*[^c-b][^c-c] I doubt the next one. It cost **40 million** to build.[^c-gone]

## Output

| Turbine | Output |
| --- | --- |
| North | 2 MW[^c-d] |
| South | 3 MW[^c-e] |

- Power follows $P = \\frac{1}{2} \\rho A v^3$.[^c-f]
- A marker is written \`[^c-a]\`.

$$
E = \\int_0^T P(t) \\, dt
$$

\`\`\`sh
grep '[^c-a]' readings.csv
\`\`\`

> [!dispute] When did it open?
> - *Brief, 2022:* It opened in May.[^c-a]
> - *Gazette:* It opened in June.[^c-g]

> [!resolved] How many turbines are there?
> - *Brief, 2022:* ~~It has six.~~[^c-b]
> - *Gazette:* It has eight.[^c-c]

[^mine]: From the ferry.

[^c-a]: [[raw/Brief#History|Brief]]: “The array began supplying Veyra in May.”
[^c-b]: [[raw/Brief#History|Brief]]: “It had six turbines.”
[^c-c]: [[raw/Gazette.txt|Gazette]]: “It now has eight turbines.”
[^c-gone]: [[raw/Brief#History|Brief]]: “It cost 40 million \\<img src=x onerror=alert(1)>.”
[^c-d]: [[raw/Brief#Output|Brief]]: “The north turbine gives 2 MW.”
[^c-e]: [[raw/Gazette.txt|Gazette]]: “The south turbine gives 3 MW.”
[^c-f]: [[raw/Brief#Output|Brief]]: “Power grows with the cube of the current's speed.”
[^c-g]: [[raw/Gazette.txt|Gazette]]: “The array opened in June.”

<!-- catena 2
0g7ezc claim p4hqnk
-->
`,
};
/** The fourth footnote is the person's own. */
const NUMBERS = "1 2 3 2 3 5 6 7 8 1 9 2 3";

async function openPage(t, options = {}) {
  const obsidian = await openObsidian(t, { files: FILES, ...options });
  const { page } = obsidian;
  await obsidian.openNote(PAGE);
  await page.locator(".catena-cite.is-stale:visible").waitFor();
  const marks = page.locator(".catena-cite:visible");
  return {
    obsidian,
    page,
    marks,
    card: page.getByRole("tooltip"),
    numbersAre: (numbers) => obsidian.until(async () => (await marks.allInnerTexts()).join(" ") === numbers),
    openedAt: () => page.evaluate(() => [app.workspace.getActiveFile().path, app.workspace.getLeaf(false).eState]),
  };
}

test("markers are found outside code, and a wrapped definition is one", () => {
  const text =
    'A.[^B] \\[^b] ``x ` [^b]`` B.[^a][^none]\n\n~~~\n[^a]\n~~~\n\n[^a]: [[S]]: “One\n    two.”\n[^b]: [[S]]: "Three."\nMine.';
  const { markers, numbers, definitions } = layoutOf(text);
  assert.deepEqual(
    markers.map(({ from, to }) => text.slice(from, to)),
    ["[^B]", "[^a]"],
  );
  assert.deepEqual(
    [...numbers],
    [
      ["b", 1],
      ["a", 2],
    ],
  );
  assert.deepEqual(definitions, [{ from: text.indexOf("[^a]:"), to: text.indexOf("\nMine"), count: 2 }]);
  assert.deepEqual(layoutOf("<!-- catena 2\nIt has lost its end.").trailers, []);
  const last = (words) => words.slice(lastSentenceStart(words));
  assert.deepEqual([" Mine. It holds.", "我的。它成立。", " It holds. "].map(last), [
    "It holds.",
    "它成立。",
    "It holds. ",
  ]);
});

test("a diff's lines are folded only where they are the compiler's record", () => {
  const record = ["1wox14 claim ql1hiv", "3p39sb source 636d1n | raw/A.md", "-->"];
  assert.deepEqual(trailerLines(["Text.", "<!-- catena 2", ...record, "Mine."]), { from: 1, to: 5 });
  assert.deepEqual(trailerLines(record), { from: 0, to: 3 });
  assert.deepEqual(trailerLines(["people think so.", "They err.", "<!-- Mine -->"]), { from: 0, to: 0 });
});

for (const [name, mode] of Object.entries({ "live-preview": "source", reading: "preview" })) {
  test(`a page in ${name}`, { skip }, async (t) => {
    const { obsidian, page, marks, card, numbersAre, openedAt } = await openPage(t);
    await obsidian.setMode({ mode });
    const shown = obsidian.view("markdown");

    await t.test(
      "numbers its citations, in tables and callouts too, and marks inferences and stale claims",
      async () => {
        await numbersAre(NUMBERS);
        assert.deepEqual(await shown.locator(".catena-inference:visible").allInnerTexts(), ["(inference)"]);
        const stale = await shown.locator(".catena-stale:visible").allTextContents();
        assert.equal(stale.join(""), "It cost 40 million to build.");
        assert.deepEqual(
          (await shown.innerText()).match(/\[\^c-\w+\]|claim p4/g),
          ["[^c-a]", "[^c-a]"],
          "only in code",
        );
        await obsidian.screenshots(`page-${name}`);
      },
    );

    await t.test("shows a quote as text on hover, and says when it is stale", async () => {
      await marks.nth(5).hover();
      await card.waitFor();
      assert.match(
        await card.innerText(),
        /^It cost 40 million <img src=x onerror=alert\(1\)>\.\s+The source no longer/,
      );
      await page.mouse.move(0, 0);
      await card.waitFor({ state: "detached" });
    });

    await t.test("marks a claim once its source has changed", async () => {
      obsidian.write(BRIEF, `I put this first.\n\n${FILES[BRIEF].replace("six", "five")}`);
      await obsidian.until(async () => (await page.locator(".catena-cite.is-stale:visible").count()) === 4);
    });

    await t.test("opens the source where the passage now stands", async () => {
      await shown.locator("td .catena-cite:visible").first().click();
      await obsidian.until(async () => (await openedAt())[0] === BRIEF);
      assert.deepEqual(await openedAt(), [BRIEF, { line: 8 }]);
    });
  });
}

test("Live Preview stays out of the way of typing, and changes nothing itself", { skip }, async (t) => {
  const { obsidian, page, numbersAre } = await openPage(t);
  const { editor } = obsidian;
  await editor.goAfter("Veyra]].[^c-a]");
  await page.keyboard.type(" Mine.");
  for (let step = 0; step <= " Mine.".length; step++) await page.keyboard.press("ArrowLeft");
  await page.keyboard.type("!");
  const typed = FILES[PAGE].replace("Veyra]].[^c-a]", "Veyra]].![^c-a] Mine.");
  assert.equal(await editor.inputValue(), typed);
  await numbersAre(NUMBERS);

  await page.getByRole("button", { name: "The compiler's record" }).scrollIntoViewIfNeeded();
  await obsidian.screenshots("page-folds");
  await obsidian.click("8 quotes");
  await editor.content.getByText("It had six turbines.").waitFor();
  await obsidian.click("8 quotes");
  await editor.content.getByText("It had six turbines.").waitFor({ state: "detached" });

  // Deleting towards the trailer opens it, rather than taking it whole.
  await editor.goAfter("-->\n");
  await page.keyboard.press("Backspace");
  await editor.content.getByText("0g7ezc claim").waitFor();
  assert.equal(await editor.inputValue(), typed.trimEnd());

  await obsidian.setMode({ mode: "source", source: true });
  await numbersAre("");
});

test("on a phone a tap shows the quote, and a source that the app cannot open gets a viewer", { skip }, async (t) => {
  const { obsidian, page, marks, card } = await openPage(t, { mobile: true });
  await marks.nth(2).tap();
  await card.getByText("It now has eight turbines.").waitFor();
  const { x, width } = await card.boundingBox();
  assert.ok(x >= 0 && x + width <= page.viewportSize().width);
  await obsidian.screenshots("page-quote");
  await marks.nth(2).tap();
  await card.getByText("Gazette").tap();
  const viewer = obsidian.view("catena-source");
  assert.equal(await viewer.locator("mark").innerText(), "It now has eight turbines.");
  assert.match(await viewer.innerText(), /Harbour news follows[^]*south turbine/);
  await obsidian.screenshots("source-viewer");
});
