// What the core says, in the interface's language. Its messages arrive translated; this covers the rest.
import type { CoreError, RuleInfo } from "../../pkg/catena";
import { toCoreError } from "../worker/protocol";
import { isEnglish, t, translation } from ".";

/** A provider's reasons are in English, so a line in the app's language says what kind of failure it is. */
export function errorText({ code, message }: CoreError): string {
  if (isEnglish) return message;
  if (code === "cancelled") return t.core.errors.cancelled;
  const kinds: Partial<Record<CoreError["code"], string>> = t.core.errors;
  return kinds[code] ? `${kinds[code]}\n${message}` : message;
}

export function failureText(thrown: unknown): string {
  return errorText(toCoreError(thrown, "internal"));
}

export function ruleText(rule: RuleInfo): { title: string; why: string } {
  const texts = translation?.rules ?? {};
  return { title: texts[`${rule.name}.title`] ?? rule.title, why: texts[`${rule.name}.why`] ?? rule.why };
}
