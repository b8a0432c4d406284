// Compiles the example vault through the command line, and asks it a question.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { at } from "../../scripts/project.mjs";
import { temporaryVault } from "../support/cli.mts";

export const SUBJECTS = ["Skarv Sound", "Veyra"];
/** With these, every provider gets the same prompts. */
const ALIKE = ["--context", "50000", "--concurrency", "1", "--json"];

export async function compileAndAsk(t, model: string[], env = {}) {
  const vault = temporaryVault(t);
  cpSync(at("examples", "vault", "raw"), join(vault.root, "raw"), { recursive: true });
  const run = async (...args) => {
    const { exit, stdout, stderr } = await vault.run([...args, ...model, ...ALIKE], { env });
    assert.equal(exit, 0, stdout + stderr);
    return JSON.parse(stdout);
  };
  const { sources } = await run("compile");
  const answer = await run("ask", "What is the Skarv Sound array?");
  const pages = Object.entries(vault.files()).filter(([path]) => /^wiki\/\w+\//.test(path));
  return {
    statuses: sources.map(({ status }) => status),
    citations: Object.fromEntries(pages.map(([path, text]) => [path, text.match(/^\[\^/gm)?.length ?? 0])),
    answer: answer.answer,
  };
}
