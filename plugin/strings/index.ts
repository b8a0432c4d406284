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
export const translation = packed ? (JSON.parse(new TextDecoder().decode(unpack(packed))) as Translation) : undefined;

// To Obsidian a bare `pt` is Portugal's, and to Intl it is Brazil's.
const appLocale = tag === "pt" ? "pt-PT" : tag;
export const locale = translation ? appLocale : "en";
useLocale(locale);

export const t = translation ? translateTable(en, translation.interface, locale) : en;
export const isEnglish = !translation;
