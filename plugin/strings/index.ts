// Every word of the interface. English is the table in en/, and each file in languages/ translates it.
import packedLanguages from "catena:languages";
import { getLanguage } from "obsidian";
import { unpack } from "../core/unpack";
import { en } from "./en";
import { useLocale } from "./format";
import { translateTable, type Translation } from "./translation";

const tag = getLanguage();
// One file serves every region of a language. Only the chosen one is unpacked.
const packed = packedLanguages()[tag.split("-")[0] ?? ""];

/** The app's language, unless that is English or has no file. */
export const translation = packed ? unpackTranslation(packed) : undefined;

// To Obsidian a bare `pt` is Portugal's, and to Intl it is Brazil's.
const appLocale = tag === "pt" ? "pt-PT" : tag;
export const locale = translation ? appLocale : "en";
useLocale(locale);

export const t = translation ? translateTable(en, translation.interface, locale) : en;
export const isEnglish = !translation;

function unpackTranslation(language: string): Omit<Translation, "about"> {
  const [keys, texts] = [packedLanguages().keys ?? "", language].map(
    (lists) => JSON.parse(new TextDecoder().decode(unpack(lists))) as (string | null)[][],
  );
  const part = (index: number): Record<string, string> => {
    const entries = keys?.[index]?.map((key, at) => [key, texts?.[index]?.[at]]) ?? [];
    return Object.fromEntries(entries.filter(([, text]) => typeof text === "string")) as Record<string, string>;
  };
  return { interface: part(0), rules: part(1), messages: part(2) };
}
