// Every word of the interface. A translation is one more table of the same shape.
import { getLanguage } from "obsidian";
import { en } from "./en";

const TABLES: Record<string, typeof en> = { en };

export const t = TABLES[getLanguage()] ?? TABLES[getLanguage().slice(0, 2)] ?? en;
