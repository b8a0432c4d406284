// The interface's words as an app in some language has them.
import { readFileSync, readdirSync } from "node:fs";
import { en } from "../../plugin/strings/en/index.ts";
import { type Translation, translateTable } from "../../plugin/strings/translation.ts";
import { at } from "../../scripts/project.mjs";

export const TRANSLATIONS: Record<string, Translation> = Object.fromEntries(
  readdirSync(at("plugin/strings/languages")).map((name) => [
    name.replace(".json", ""),
    JSON.parse(readFileSync(at("plugin/strings/languages", name), "utf8")),
  ]),
);

export function tableOf(locale: string): typeof en {
  return translateTable(en, TRANSLATIONS[locale.split("-")[0]]?.interface ?? {}, locale);
}

/** Every text and function of a table, by its dotted path. */
export function entriesOf(table: object, prefix = ""): [string, unknown][] {
  return Object.entries(table).flatMap(([key, entry]) =>
    typeof entry === "object" ? entriesOf(entry, `${prefix}${key}.`) : [[prefix + key, entry]],
  );
}
