// `npx tsx bench/ask/hotpotqa-vault.mts DIR [COUNT]` writes a vault and its questions.json, to evaluate a real model on.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { dataSet } from "../suite.mts";
import { hotpotqa } from "./data.mts";

const [target, count = "20"] = process.argv.slice(2);
const folder = dataSet("hotpotqa");
if (!target || !folder) {
  console.error("Usage: hotpotqa-vault.mts DIR [COUNT]");
  process.exit(2);
}
const { sources, questions } = hotpotqa(folder, Number(count));
mkdirSync(join(target, "raw"), { recursive: true });
for (const [path, text] of sources) writeFileSync(join(target, path), text);
writeFileSync(join(target, "questions.json"), JSON.stringify(questions, undefined, 1));
