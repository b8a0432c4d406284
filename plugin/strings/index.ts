// Every word of the interface. A translation is one more folder like en/, and one more entry in `TABLES`.
import { getLanguage } from "obsidian";
import { en } from "./en";
import { es } from "./es";
import { useLocale } from "./format";
import { pt } from "./pt";

export type Strings = typeof en;

/** By language, without the region: one table serves `pt` and `pt-BR`. A translation is built only if it is chosen. */
const TABLES: Record<string, () => Strings> = { en: () => en, es, pt };

const tag = getLanguage();
const table = TABLES[tag.split("-")[0] ?? ""]?.();

export const t = table ?? en;

/** The core speaks English, and says more than its codes do. In another language, the codes are translated. */
export const isEnglish = t === en;

// To Obsidian a bare `pt` is Portugal's, and to Intl it is Brazil's.
useLocale(!table ? "en" : tag === "pt" ? "pt-PT" : tag);
