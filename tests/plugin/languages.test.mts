// The interface in the app's language, through the built main.js.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openObsidian, skip } from "../obsidian/index.mts";
import { entriesOf, tableOf } from "../support/strings.mts";
import { BRIDGE, SOURCES, answering, startOllama } from "./setup.mts";

/** What an app in each language shows. There is no Korean file. */
const SHOWN = {
  es: {
    heading: "Descubre Catena Wiki",
    command: "Compilar la nota actual",
    accept: "Aceptar todo",
    counts: "2 páginas de 1 fuente",
    rule: "Enlaces rotos",
    schema: "Español",
  },
  "pt-BR": {
    heading: "Boas-vindas ao Catena Wiki",
    command: "Compilar a nota atual",
    accept: "Aceitar tudo",
    counts: "2 páginas de 1 fonte",
    rule: "Links quebrados",
    schema: "Português",
  },
  ko: {
    heading: "Welcome to Catena Wiki",
    command: "Compile the current note",
    accept: "Accept all",
    counts: "2 pages from 1 source",
    rule: "Dead links",
    schema: "English",
  },
};

const model = answering("657 million", "The bridge cost 657 million kroner.");

for (const [language, shown] of Object.entries(SHOWN)) {
  test(`an app in ${language} gets its interface and its schema in ${shown.schema}`, { skip }, async (t) => {
    const localServers = await startOllama(t, model);
    const obsidian = await openObsidian(t, { files: SOURCES, settings: null, localServers, language });
    const { page } = obsidian;
    const words = tableOf(language);
    const [welcome, home, ask, health] = ["welcome", "home", "ask", "health"].map((name) =>
      obsidian.view(`catena-${name}`),
    );

    await welcome.getByText(shown.heading).waitFor();
    await welcome.getByRole("radio", { name: words.welcome.local("Ollama"), checked: true }).waitFor();
    await obsidian.screenshots(`${language}-welcome`);

    const commands = await page.evaluate(() => [...app.commands.values()].map(({ name }) => name));
    const texts = entriesOf(words).map(([, entry]) => entry);
    const names = commands.map((name) => name.replace("Catena Wiki: ", ""));
    assert.ok(names.includes(shown.command));
    assert.deepEqual(
      names.filter((name) => !texts.includes(name)),
      [],
    );

    await obsidian.click(words.welcome.compileFirst("Road report"));
    await obsidian.view("catena-review").getByText(words.review.takeaways).waitFor();
    await obsidian.screenshots(`${language}-review`);
    await obsidian.click(shown.accept);
    await obsidian.idle();
    assert.ok(obsidian.read("wiki/schema.md").startsWith(`---\nlanguage: ${shown.schema}\n`));

    await obsidian.command("open-home");
    await home.getByText(shown.counts).waitFor();
    await obsidian.screenshots(`${language}-home`);

    await obsidian.click(words.home.ask, home);
    await ask.getByRole("textbox").fill("What did the bridge cost?");
    await page.keyboard.press("Enter");
    await ask.getByRole("link", { name: words.ask.citation(1, "Road report") }).waitFor();
    await obsidian.screenshots(`${language}-ask`);

    obsidian.write(BRIDGE, obsidian.read(BRIDGE).replace("\n\n[^", "\n\nSee the [[rivers/Tana River|river]].\n\n[^"));
    await obsidian.command("open-home");
    await home.getByText(words.home.errors(1)).waitFor();
    await obsidian.click(words.home.findings, home);
    await health.getByText(shown.rule).waitFor();
    await obsidian.screenshots(`${language}-health`);

    await obsidian.openSettings();
    await obsidian.setting(words.settings.model, words.settings.provider).waitFor();
    await obsidian.screenshots(`${language}-settings`);
  });
}
