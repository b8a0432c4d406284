// What the plugin's tests share: three small sources, and a vault whose model is a script behind real HTTP.
import { openObsidian } from "../obsidian/index.mts";
import { startModelServer } from "../support/model-server.mts";
import { passagesOf, scriptedModel } from "../support/scripted-model.mts";

export const [REPORT, AUDIT, SURVEY] = ["raw/Road report.md", "raw/State audit.md", "raw/Water survey.md"];
export const [BRIDGE, RIVER] = ["wiki/entities/Halvorsen Bridge.md", "wiki/entities/Tana River.md"];
export const SUBJECTS = ["Halvorsen Bridge", "Tana River"];
export const KEY = "sk-test-91be04c7d3a2";

export const SOURCES = {
  [REPORT]: `---
published: 2020-10-01
---
The Halvorsen Bridge opened to traffic in September 2020. The Halvorsen Bridge cost 657 million kroner in all.

The Tana River is known for its Atlantic salmon. The Tana River marks the border with Finland for much of its length.
`,
  [AUDIT]: `---
published: 2022-03-15
---
The auditors put the cost of the Halvorsen Bridge at 710 million kroner. Work on the Halvorsen Bridge ended a year late.
`,
  [SURVEY]: `The Tana River freezes over from November until May. Divers counted fewer fish in the Tana River last summer.
`,
};

export const script = scriptedModel(SUBJECTS);

export async function openWiki(t, { reply = script, files = SOURCES, settings = {}, cors = true, ...options } = {}) {
  const server = await startModelServer(reply, { key: KEY, cors });
  t.after(server.close);
  const model = {
    provider: "compatible",
    name: "scripted",
    base_url: server.url(),
    context: 32000,
    input_price: 3,
    output_price: 15,
  };
  const obsidian = await openObsidian(t, {
    files,
    settings: { model, secrets: { compatible: "model-key" }, review_single: false, concurrency: 1, ...settings },
    secrets: { "model-key": KEY },
    ...options,
  });
  const press = async (path) => {
    await obsidian.openNote(path);
    await obsidian.ribbon.click();
  };
  return {
    obsidian,
    server,
    model,
    home: obsidian.view("catena-home"),
    /** Presses the ribbon button on a note. */
    press,
    async compile(path) {
      await press(path);
      await obsidian.idle();
    },
  };
}

/** Replies as `reply` does, but holds the calls that `when` picks until `release`. */
export function gated(when, reply = script) {
  const gate = { held: [], open: false };
  gate.reply = async (call) => {
    if (!gate.open && when(call)) await new Promise((resume) => gate.held.push({ call, resume }));
    return reply(call);
  };
  gate.release = () => {
    gate.open = true;
    for (const { resume } of gate.held) resume();
  };
  return gate;
}

/** Answers a question with the passage that holds these words, and compiles as `script` does. */
export function answering(words, answer) {
  return (call) => {
    if (call.task !== "ask") return script(call);
    const [number] = [...passagesOf(call)].find(([, text]) => text.includes(words));
    return `${answer}[${number}]`;
  };
}

/** A loopback Ollama whose one model is scripted, as `localServers` takes it. */
export async function startOllama(t, reply) {
  const listings = { "/api/tags": { models: [{ name: "scripted", capabilities: ["completion"] }] } };
  const server = await startModelServer(reply, { listings });
  t.after(server.close);
  return { ollama: server.url("ollama") };
}
