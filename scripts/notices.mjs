// Writes THIRD-PARTY-NOTICES.txt from what the build really ships. Needs cargo, and the bindings in pkg/.
//   --check   writes nothing, and fails if the file is out of date
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { shippedComponents } from "./notices/components.mjs";
import { NOTICES, noticesDocument } from "./notices/document.mjs";
import { at, fail, switches } from "./project.mjs";

const { check } = switches("check");
if (!existsSync(at("pkg", "catena.js"))) fail('pkg/ has no bindings yet. Run "npm run build" first.');

const text = await shippedComponents()
  .then(noticesDocument)
  .catch((error) => fail(error.message));
if (!check) {
  writeFileSync(at(NOTICES), text);
} else if (!existsSync(at(NOTICES)) || readFileSync(at(NOTICES), "utf8") !== text) {
  fail(`${NOTICES} is out of date. Run "npm run notices" and commit it.`);
}
