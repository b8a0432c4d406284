// `npm start`: sets up and builds everything, then compiles a copy of the example vault, with the plugin installed.
// Options go to `catena compile`: npm start -- --model ollama:gemma3
import { cpSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { whyNotBuilt } from "./build/record.mjs";
import { at, PLUGIN_FILES, run, succeeds } from "./project.mjs";
import { setUp } from "./setup.mjs";

const demo = at("demo");
const options = process.argv.slice(2);
const model = /(?:^| )--model[= ](\S+)/.exec(options.join(" "))?.[1];
const drafts = (model ?? "builtin") === "builtin";

setUp({ rust: whyNotBuilt() !== undefined });
console.log("Building. The first time takes a few minutes.");
run(process.execPath, ["scripts/build.mjs"]);

// An existing copy may hold the user's own notes by now, so only the plugin in it is replaced.
if (!existsSync(demo)) cpSync(at("examples", "vault"), demo, { recursive: true });
const plugin = join(demo, ".obsidian", "plugins", "catena-wiki");
mkdirSync(plugin, { recursive: true });
for (const file of PLUGIN_FILES) cpSync(at("dist", file), join(plugin, file));
const enabled = join(demo, ".obsidian", "community-plugins.json");
if (!existsSync(enabled)) writeFileSync(enabled, '["catena-wiki"]\n');

console.log(`\nCompiling the example vault with ${model ?? "builtin"}.`);
const compile = ["dist/catena.mjs", "compile", "--vault", demo, ...(model ? [] : ["--model", "builtin"])];
if (!succeeds(process.execPath, [...compile, ...(drafts ? [] : ["--upgrade"]), ...options])) process.exit(1);

if (drafts) {
  console.log(`
No language model was used: builtin drafts pages from the sources' own sentences. For written articles, name a model:
  npm start -- --model ollama:NAME        (or anthropic:NAME, openai:NAME, … with the provider's key in the environment)`);
}
console.log(`
To open it, choose "Open folder as vault" in Obsidian, pick
  ${demo}
and trust its plugins. Start at wiki/index.md, and hover over a footnote. Any Markdown editor can read it too.`);
