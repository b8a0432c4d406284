// The interface in the app's language, through the built main.js, and the translations against the English table.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import ts from "typescript";
import { openObsidian, skip } from "../obsidian/index.mts";
import { startModelServer } from "../support/model-server.mts";
import { passagesOf, taskOf } from "../support/scripted-model.mts";
import { BRIDGE, SOURCES, script } from "./setup.mts";

const STRINGS = fileURLToPath(new URL("../../plugin/strings", import.meta.url));

/** What an app in each language shows. There is no Japanese table. */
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
  ja: {
    heading: "Welcome to Catena Wiki",
    command: "Compile the current note",
    accept: "Accept all",
    counts: "2 pages from 1 source",
    rule: "Dead links",
    schema: "English",
  },
};

function tableOf(language: string) {
  const [{ text }] = buildSync({
    entryPoints: [`${STRINGS}/index.ts`],
    bundle: true,
    write: false,
    external: ["obsidian"],
    format: "cjs",
  }).outputFiles;
  const module = { exports: {} };
  new Function("require", "module", text)(() => ({ getLanguage: () => language }), module);
  return module.exports.t;
}

/** Every text and function of a table, by its dotted path. */
function entriesOf(table, prefix = "") {
  return Object.entries(table).flatMap(([key, entry]) =>
    typeof entry === "object" ? entriesOf(entry, `${prefix}${key}.`) : [[prefix + key, entry]],
  );
}

/** The names that a function's parameters bind and its body never reads. */
function unread(entry): string[] {
  const { parameters, body } = ts.createSourceFile("entry.js", String(entry), ts.ScriptTarget.Latest).statements[0]
    .expression;
  const bound = ({ name }) => (ts.isIdentifier(name) ? [name.text] : name.elements.flatMap(bound));
  const read = new Set();
  const visit = (node) => void (ts.isIdentifier(node) ? read.add(node.text) : ts.forEachChild(node, visit));
  visit(body);
  return parameters.flatMap(bound).filter((name) => !read.has(name));
}

/** Answers a question with the passage that holds the cost. */
function model(call): string {
  if (taskOf(call) !== "other") return script(call);
  const [number] = [...passagesOf(call.prompt)].find(([, text]) => text.includes("657 million"));
  return `The bridge cost 657 million kroner [${number}].`;
}

test("an argument counts as unread even where its name is a word of the text", () => {
  assert.deepEqual(unread('(model, tokens) => `${model}: tokens ${plural(2, "token", "tokens")}`'), ["tokens"]);
});

// The compiler accepts a function that takes fewer arguments than its type has.
for (const language of ["es", "pt"]) {
  test(`every function in ${language} takes the English one's arguments, and reads them all`, () => {
    const translated = new Map(entriesOf(tableOf(language)));
    const functions = entriesOf(tableOf("en")).filter(([, entry]) => typeof entry === "function");
    assert.ok(functions.length > 100);
    for (const [path, english] of functions) {
      const entry = translated.get(path);
      assert.deepEqual([path, entry.length, unread(entry)], [path, english.length, []]);
    }
  });
}

for (const [language, shown] of Object.entries(SHOWN)) {
  test(`an app in ${language} gets its interface and its schema in ${shown.schema}`, { skip }, async (t) => {
    const server = await startModelServer(model);
    t.after(server.close);
    const localServers = { ollama: server.url("ollama") };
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
