// The interface in the app's language, through the built main.js.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openObsidian, skip } from "../obsidian/index.mts";
import { entriesOf, tableOf } from "../support/strings.mts";
import { BRIDGE, SOURCES, answering, startOllama } from "./setup.mts";

/** What an app in some languages shows. There is no Korean file. `strings.test.mts` checks every file's texts. */
const SHOWN = {
  de: {
    heading: "Willkommen bei Catena Wiki",
    command: "Aktuelle Notiz kompilieren",
    accept: "Alle annehmen",
    counts: "2 Seiten aus 1 Quelle",
    rule: "Tote Links",
    finding: "Keine Datei passt zu „rivers/Tana River“.",
    history: "Road report kompilieren",
    error: "raw/Empty.md hat keinen Text zum Kompilieren. Füge welchen hinzu",
    schema: "Deutsch",
  },
  ja: {
    heading: "Catena Wiki へようこそ",
    command: "現在のノートをコンパイル",
    accept: "すべて承認",
    counts: "ソース 1 件から 2 ページ",
    rule: "リンク切れ",
    finding: "「rivers/Tana River」に該当するファイルはありません。",
    history: "Road report をコンパイル",
    error: "raw/Empty.md にはコンパイルするテキストがありません。テキストを加えるか",
    schema: "日本語",
  },
  "pt-BR": {
    heading: "Boas-vindas ao Catena Wiki",
    command: "Compilar a nota atual",
    accept: "Aceitar tudo",
    counts: "2 páginas de 1 fonte",
    rule: "Links quebrados",
    finding: "Nenhum arquivo corresponde a “rivers/Tana River”.",
    history: "Compilar Road report",
    error: "raw/Empty.md não tem texto para compilar. Adicione algum",
    schema: "Português",
  },
  ko: {
    heading: "Welcome to Catena Wiki",
    command: "Compile the current note",
    accept: "Accept all",
    counts: "2 pages from 1 source",
    rule: "Dead links",
    finding: "No file answers to “rivers/Tana River”.",
    history: "Compile Road report",
    error: "raw/Empty.md has no text to compile. Add some",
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
    await health.getByText(shown.rule).click();
    await health.getByText(shown.finding).waitFor();
    await obsidian.screenshots(`${language}-health`);

    await obsidian.command("history");
    await obsidian.view("catena-history").getByText(shown.history).waitFor();
    assert.match(obsidian.read("wiki/log.md"), /ingest \| Road report/, "what is stored stays English");
    obsidian.write("raw/Empty.md", "");
    await obsidian.noticed("raw/Empty.md");
    await obsidian.openNote("raw/Empty.md");
    await obsidian.command("compile-note");
    await obsidian.notices.getByText(shown.error).waitFor();

    await obsidian.openSettings();
    await obsidian.setting(words.settings.model, words.settings.provider).waitFor();
    await obsidian.screenshots(`${language}-settings`);
  });
}
