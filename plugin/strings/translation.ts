// Applies a language's data file. Its texts are ICU messages; docs/dev/languages.md describes the file.
import { IntlMessageFormat, type PrimitiveType } from "intl-messageformat";
import type { CodedMessage } from "../../pkg/catena";

export interface Translation {
  /** The language, and who wrote the file. */
  about: string;
  /** By dotted path in the English table. A function's arguments are numbered from 0. */
  interface: Record<string, string>;
  /** By a lint rule's name, then `.title` or `.why`. */
  rules: Record<string, string>;
  /** By the code of one of the core's messages. Arguments have the names that the core gives them. */
  messages: Record<string, string>;
}

const FORMATS = {
  number: {
    money: { minimumFractionDigits: 2, maximumFractionDigits: 4 },
    rounded: { maximumSignificantDigits: 2 },
  },
};

/** A copy of the English table, with every entry that `texts` has in place of the English one. */
export function translateTable<Table>(english: Table, texts: Record<string, string>, locale: string): Table {
  const translate = (entry: unknown, path: string): unknown => {
    if (typeof entry === "object" && entry !== null) {
      const prefix = path && `${path}.`;
      const inner = Object.entries(entry).map(([key, value]) => [key, translate(value, prefix + key)] as const);
      return Array.isArray(entry) ? inner.map(([, value]) => value) : Object.fromEntries(inner);
    }
    const text = texts[path];
    if (text === undefined) return entry;
    if (typeof entry !== "function") return text;
    return (...args: unknown[]) =>
      fill(text, { ...args }, locale) ?? (entry as (...args: unknown[]) => string)(...args);
  };
  return translate(english, "") as Table;
}

/** One of the core's messages in the words of `texts`, if they have it. A message inside it may still be English. */
export function translateMessage(
  { code, args }: CodedMessage,
  texts: Translation["messages"],
  locale: string,
): string | undefined {
  const values = Object.entries(args).map(([name, value]) => [
    name,
    typeof value === "object" ? (translateMessage(value, texts, locale) ?? value.text) : value,
  ]);
  return fill(texts[code], Object.fromEntries(values) as object, locale);
}

/** The text with its arguments in place. Nothing if it is missing, malformed or names an argument that is not given. */
export function fill(text: string | undefined, args: object, locale: string): string | undefined {
  if (text === undefined) return undefined;
  try {
    const message = new IntlMessageFormat(text, locale, FORMATS, { ignoreTag: true });
    return String(message.format<string>(flatten(args, locale)));
  } catch {
    return undefined;
  }
}

/** ICU knows only text and numbers: a list is joined and gets a `_length`, and an object's fields follow a `_`. */
function flatten(args: object, locale: string, prefix = ""): Record<string, PrimitiveType> {
  const values: Record<string, PrimitiveType> = {};
  for (const [key, value] of Object.entries(args) as [string, unknown][]) {
    const name = prefix + key;
    if (Array.isArray(value)) {
      values[name] = new Intl.ListFormat(locale).format(value.map(String));
      values[`${name}_length`] = value.length;
    } else if (typeof value === "object" && value !== null) {
      Object.assign(values, flatten(value, locale, `${name}_`));
    } else {
      values[name] = (value as PrimitiveType) ?? "none";
    }
  }
  return values;
}
