// Puts into the interface's language what the core says in English, as far as it comes from a closed set.
import type { CoreError, Progress, RuleInfo } from "../../pkg/catena";
import { toCoreError } from "../worker/protocol";
import { isEnglish, t, translation } from ".";

export function progressText({ step, message }: Progress): string {
  return isEnglish ? message : t.core.steps[step];
}

/** The core's own sentence follows, since it names the file and the next step. */
export function errorText({ code, message }: CoreError): string {
  if (isEnglish) return message;
  return code === "cancelled" ? t.core.errors[code] : `${t.core.errors[code]}\n${message}`;
}

export function failureText(thrown: unknown): string {
  return errorText(toCoreError(thrown, "internal"));
}

export function ruleText(rule: RuleInfo): { title: string; why: string } {
  const texts = translation?.rules ?? {};
  return { title: texts[`${rule.name}.title`] ?? rule.title, why: texts[`${rule.name}.why`] ?? rule.why };
}

/** The history stores its titles in English, and the command line writes to it too. One that is not known stays. */
export function operationText(title: string): string {
  if (isEnglish) return title;
  const words = t.core.operations;
  const amount = (text: string): number => (text === "a" ? 1 : Number(text));
  const sources = (text: string): string => {
    const [, several] = /^(\d+) sources$/.exec(text) ?? [];
    return several ? words.sources(Number(several)) : text;
  };
  const whole: Record<string, string> = {
    "Set up the wiki": t.commands.setUp,
    "Rebuild the index": t.commands.rebuildIndex,
    "Adopt the wiki": t.adoption.command,
    "Add the example sources": t.welcome.addExamples,
    "Write the graph report": t.map.report,
    "Evaluate the wiki": t.ask.evaluation.title,
    "Resolve a dispute": words.resolve,
    "Tidy merged pages": words.tidy,
    Remember: t.ask.memory.action,
    Forget: t.ask.memory.forgetAction,
  };
  const patterns: [RegExp, (first: string, second: string) => string][] = [
    [/^Compile (.+)$/, (what) => t.jobs.compile(sources(what))],
    [/^Retract (.+)$/, (what) => t.jobs.retract(sources(what))],
    [/^Correct (.+)$/, t.jobs.correct],
    // Escaped, since one character beyond Latin-1 makes V8 hold all of main.js in two bytes each.
    [/^Resolve \u201c(.+)\u201d$/, t.jobs.resolve],
    [/^Transcribe (.+)$/, words.transcribe],
    [/^Save the answer (.+)$/, words.saveAnswer],
    [/^Add passages to (.+)$/, words.addPassages],
    [/^Add (.+)$/, (what) => words.add(sources(what))],
    [/^Fix (\d+) findings?$/, (findings) => words.fix(amount(findings))],
    [/^Dismiss (a|\d+) findings?$/, (findings) => words.dismiss(amount(findings))],
    [/^Restore (a|\d+) findings?$/, (findings) => words.restore(amount(findings))],
    [/^Merge (.+?) into (.+)$/, words.merge],
    [/^Rename (.+)$/, words.rename],
    [/^Split (.+)$/, words.split],
    [/^Create (.+)$/, words.create],
    [/^Rebuild (.+)$/, words.rebuild],
  ];
  if (Object.hasOwn(whole, title)) return whole[title] ?? title;
  for (const [pattern, say] of patterns) {
    const [, first, second = ""] = pattern.exec(title) ?? [];
    if (first) return say(first, second);
  }
  return title;
}
