// How a language's data file is applied, and each file against the English that it translates.
import assert from "node:assert/strict";
import { test } from "node:test";
import { IntlMessageFormat } from "intl-messageformat";
import { en } from "../../plugin/strings/en/index.ts";
import { fill, translateMessage, translateTable } from "../../plugin/strings/translation.ts";
import { MESSAGES, RULES } from "../support/core-messages.mts";
import { TRANSLATIONS, entriesOf, tableOf } from "../support/strings.mts";

test("numbers, plurals and lists follow the locale", () => {
  const { home, summary, adoption } = tableOf("pt-BR");
  assert.deepEqual(
    [
      home.counts(12000, 1),
      home.counts(0, 0),
      home.spent(1, 0.0042),
      home.spent(2, null),
      adoption.pagesIn(2, ["a", "b"]),
    ],
    ["12.000 páginas de 1 fonte", "0 páginas de 0 fontes", "1 token, custo 0,0042", "2 tokens", "2 em a e b"],
  );
  assert.equal(summary.files("deleted", 2, true), "2 arquivos apagados");
});

test("what a file lacks or gets wrong stays English", () => {
  const english = { hints: ["Open", "Close"], hello: (name) => `Hello, ${name}`, bye: (name) => `Bye, ${name}` };
  const table = translateTable(english, { "hints.1": "Zu", hello: "Hallo, {1}", bye: "Tschüss, {0" }, "de");
  assert.deepEqual([table.hints, table.hello("Ada"), table.bye("Ada")], [["Open", "Zu"], "Hello, Ada", "Bye, Ada"]);
});

test("an argument stays text", () => {
  assert.equal(fill("Falta {path}.", { path: "<b>{path}</b> '#'" }, "es"), "Falta <b>{path}</b> '#'.");
});

test("a message inside another is translated too, or else stays English", () => {
  const fault = { code: "file_encrypted", args: {}, text: "is encrypted." };
  const about = (inner) =>
    translateMessage({ code: "about_file", args: { name: "A.pdf", fault: inner } }, TRANSLATIONS.de.messages, "de");
  assert.match(about(fault), /^A\.pdf ist verschlüsselt\./);
  assert.equal(about({ ...fault, code: "not_yet_translated" }), "A.pdf is encrypted.");
});

test("a code of the core stands for one English text", () => {
  const english = new Map(MESSAGES);
  assert.ok(english.size > 400);
  assert.deepEqual(
    MESSAGES.filter(([code, text]) => english.get(code) !== text),
    [],
  );
});

/** The arguments that an ICU message names, at any depth. */
function argumentsOf(text, locale) {
  const within = (parts) =>
    parts.flatMap(({ type, value, options = {} }) => [
      ...(type === 0 || value === undefined ? [] : [value]),
      ...Object.values(options).flatMap((option) => within(option.value)),
    ]);
  return [...new Set(within(new IntlMessageFormat(text, locale, undefined, { ignoreTag: true }).getAst()))].sort();
}

// What a file lacks stays English, so new English fails nothing here. What it has must fit.
for (const [locale, { about, interface: texts, rules, messages }] of Object.entries(TRANSLATIONS)) {
  test(`${locale}.json is labelled, and each of its texts takes the arguments of its English`, () => {
    assert.match(about, /model-written/);
    const [table, english] = [new Map(entriesOf(en)), new Map(MESSAGES)];
    const faults = [];
    for (const [path, text] of Object.entries(texts)) {
      const entry = table.get(path);
      if (entry === undefined) continue;
      if (typeof entry !== "function") {
        if (/\{\d/.test(text)) faults.push(path);
      } else if (argumentsOf(text, locale).some((name) => !(parseInt(name) < entry.length))) faults.push(path);
    }
    for (const [code, text] of Object.entries(messages).filter(([code]) => english.has(code))) {
      const given = new Set([...english.get(code).matchAll(/\{(\w+)/g)].map(([, name]) => name));
      if (String(argumentsOf(text, locale)) !== String([...given].sort())) faults.push(code);
    }
    assert.deepEqual(faults, []);

    const share = (known, own) => known.filter((key) => key in own).length / known.length;
    const shares = [
      share([...table.keys()], texts),
      share(Object.keys(RULES), rules),
      share([...english.keys()], messages),
    ];
    assert.ok(Math.min(...shares) > 0.8, `Run “npm run untranslated -- ${locale}”.`);
  });
}
