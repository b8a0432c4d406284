// The tables of the interface's words, in every language that there is a folder for.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const STRINGS = fileURLToPath(new URL("../../plugin/strings", import.meta.url));
const LANGUAGES = readdirSync(STRINGS).filter((name) => !name.includes("."));

/** The strings' modules as an app in this language loads them. `before` may change a table first. */
function load(language: string, before = "") {
  const contents = `export * from "./index"; export * from "./format"; export * from "./from-core";`;
  const options = { stdin: { contents, resolveDir: STRINGS }, bundle: true, write: false, external: ["obsidian"] };
  const [{ text }] = buildSync({ ...options, format: "cjs" }).outputFiles;
  const module = { exports: {} };
  new Function("require", "module", `${text}\n${before}`)(() => ({ getLanguage: () => language }), module);
  return module.exports;
}

test("a language without a table gets English, with English numbers and plurals", () => {
  const { t, isEnglish } = load("ja");
  assert.ok(isEnglish);
  assert.deepEqual([t.home.counts(1, 0), t.home.fed(12000)], ["1 page from 0 sources", "Fed 12,000 pages"]);
});

test("numbers and plurals follow the locale", () => {
  const { useLocale, count, money, list } = load("en");
  useLocale("pt-BR");
  assert.deepEqual(
    [count(1, "página", "páginas"), count(12000, "página", "páginas"), money(0.0042), money(3), list(["a", "b"])],
    ["1 página", "12.000 páginas", "0,0042", "3,00", "a e b"],
  );
});

test("outside English, the history's titles are put together again from the table", () => {
  const { operationText, t } = load("en", "isEnglish = false;");
  t.core.operations.sources = (sources) => `${sources} fuentes`;
  t.jobs.compile = (name) => `Compilar ${name}`;
  t.commands.setUp = "Preparar la wiki";
  const titles = ["Compile 3 sources", "Compile Tea", "Set up the wiki", "Dismiss a finding", "constructor"];
  assert.deepEqual(titles.map(operationText), [
    "Compilar 3 fuentes",
    "Compilar Tea",
    "Preparar la wiki",
    "Dismiss 1 finding",
    "constructor",
  ]);
});

for (const language of LANGUAGES.filter((name) => name !== "en")) {
  test(`${language} is used for its regions too, and has words for every lint rule`, () => {
    const reference = readFileSync(new URL("../../docs/rules.md", import.meta.url), "utf8");
    const rules = [...reference.matchAll(/^#+ `?([a-z]+(?:-[a-z]+)*)`?$/gm)].map(([, name]) => name);
    const { t, isEnglish } = load(`${language}-BR`);
    assert.ok(!isEnglish && rules.length > 0);
    assert.deepEqual(Object.keys(t.core.rules).sort(), rules.sort());
  });
}
