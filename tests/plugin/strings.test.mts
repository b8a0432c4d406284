// How a language's data file is applied, and each file against the English that it translates.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fill, translateTable } from "../../plugin/strings/translation.ts";
import { tableOf } from "../support/strings.mts";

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
