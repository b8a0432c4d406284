// Numbers, plurals, lists and dates in the interface's language. Nothing here runs while the plugin loads: the first use
// of `Intl` takes milliseconds.

let locale = "en";
const numberFormats = new Map<string, Intl.NumberFormat>();

export function useLocale(tag: string): void {
  locale = tag;
}

export function number(value: number, options: Intl.NumberFormatOptions = {}): string {
  const key = JSON.stringify(options);
  const format = numberFormats.get(key) ?? new Intl.NumberFormat(locale, options);
  numberFormats.set(key, format);
  return format.format(value);
}

/** The English form that agrees with a number, without the number. */
export function plural(value: number, one: string, other: string): string {
  return value === 1 ? one : other;
}

/** "1 page", "1,200 pages". */
export function count(value: number, one: string, other: string): string {
  return `${number(value)} ${plural(value, one, other)}`;
}

/** Without a currency, since prices are entered in any. A small amount keeps two digits that are not zero. */
export function money(value: number): string {
  const isSmall = value > 0 && value < 0.1;
  return number(
    value,
    isSmall ? { maximumSignificantDigits: 2 } : { minimumFractionDigits: 2, maximumFractionDigits: 2 },
  );
}

export function rounded(value: number): string {
  return number(value, { maximumSignificantDigits: 2 });
}

/** "a, b, and c". */
export function list(items: string[]): string {
  return new Intl.ListFormat(locale).format(items);
}

export function dateAndTime(milliseconds: number): string {
  return new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeStyle: "short" }).format(milliseconds);
}
