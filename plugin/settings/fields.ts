// Ties a control of the settings tab to the place where its value is kept.
import type { SettingControl, SettingDefinition } from "obsidian";
import { t } from "../strings";

export interface Binding {
  get(): unknown;
  set(value: never): void | Promise<void>;
}

type Row = Pick<SettingDefinition, "name" | "desc">;

export class Fields {
  readonly bindings = new Map<string, Binding>();

  bind(row: Row, control: SettingControl, binding: Binding): SettingDefinition {
    this.bindings.set(control.key, binding);
    return { ...row, control };
  }
}

/** Reads "8192", "8,192" and "8 192" alike. `undefined` for anything else. */
export function parseWhole(text: string): number | undefined {
  const value = Number(text.replace(/\D/g, ""));
  return /^(\d+|\d{1,3}([,.'\s]\d{3})+)$/.test(text.trim()) && value < 2 ** 32 ? value : undefined;
}

/**
 * Reads "2.50" and "2,50" alike, and "1,250.50" and "1.250,50". `undefined` for anything else, and for "1,000", which is
 * a thousand to some and one to others.
 */
export function parseAmount(text: string): number | undefined {
  const typed = text.trim();
  if (/^[1-9]\d{0,2}[.,]\d{3}$/.test(typed)) return undefined;
  const grouped = /^(\d{1,3}([,.'\s])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?$/.exec(typed);
  if (grouped && !typed.startsWith("0")) return Number(`${grouped[1]?.replace(/\D/g, "")}.${grouped[3] ?? 0}`);
  return /^(\d+[.,]?\d*|[.,]\d+)$/.test(typed) ? Number(typed.replace(",", ".")) : undefined;
}

/** An amount as `parseAmount` reads it back. */
export function amountText(amount: number | null | undefined): string {
  const text = String(amount ?? "");
  return text && parseAmount(text) === undefined ? `${text}0` : text;
}

/** Each of these takes an empty field, which means the default. */
export const validate = {
  whole: (text: string) => (text.trim() && parseWhole(text) === undefined ? t.settings.notWhole : undefined),
  amount: (text: string) => (text.trim() && parseAmount(text) === undefined ? t.settings.notAmount : undefined),
  url: (text: string) => (text.trim() && !/^https?:\/\/[^\s/]\S*$/i.test(text.trim()) ? t.settings.notUrl : undefined),
};
