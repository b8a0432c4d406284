// `npm run untranslated -- de` prints the English of all that a language's file lacks.
import { en } from "../../plugin/strings/en/index.ts";
import { fail } from "../../scripts/project.mjs";
import { MESSAGES, RULES } from "./core-messages.mts";
import { TRANSLATIONS, entriesOf } from "./strings.mts";

const translation = TRANSLATIONS[process.argv[2]] ?? fail(`Name one of: ${Object.keys(TRANSLATIONS).join(", ")}.`, 2);
const english = { interface: entriesOf(en), rules: Object.entries(RULES), messages: MESSAGES };
const lacking = Object.entries(english).map(([part, entries]) => [
  part,
  Object.fromEntries(entries.filter(([key]) => !(key in translation[part])).map(([key, text]) => [key, String(text)])),
]);
console.log(JSON.stringify(Object.fromEntries(lacking), null, 2));
