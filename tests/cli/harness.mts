// A vault, a loopback model and the built CLI, as the end-to-end tests set them up.
import { temporaryVault } from "../support/cli.mts";
import { startModelServer } from "../support/model-server.mts";
import { scriptedReply, textOf } from "../support/scripted-model.mts";

export const KEY = "sk-test-0123456789";
export const REPORT = {
  "raw/Report.md": `The Halvorsen Bridge spans the Tana River. The Halvorsen Bridge opened in 2020.

The Halvorsen Bridge cost 657 million kroner. The Tana River is rich in salmon. The Tana River freezes in winter.
`,
};
export const AUDIT = {
  "raw/Audit.md": `The Halvorsen Bridge was finished a year late. Auditors inspected the Halvorsen Bridge in 2022.

No pier of the Halvorsen Bridge stands in the water.
`,
};
export const BRIDGE = "wiki/entities/Halvorsen Bridge.md";

/** `tamper` gets each call with the scripted model's reply, and may change that or return another. */
export async function withModel(t, files, tamper?, provider = "compatible") {
  const vault = temporaryVault(t, files);
  const script = async (call) => {
    const reply = scriptedReply(call, ["Halvorsen Bridge", "Tana River"]);
    return (await tamper?.(call, reply)) ?? textOf(reply);
  };
  const server = await startModelServer(script, { key: KEY });
  t.after(() => server.close());
  const model = ["--model", `${provider}:scripted`, "--base-url", server.url(provider)];
  const variable = { compatible: "OPENAI_COMPATIBLE", google: "GEMINI" }[provider] ?? provider.toUpperCase();
  const env = { [`${variable}_API_KEY`]: KEY };
  const start = (args = [], options = {}) =>
    vault.start(["compile", ...model, "--json", ...args], { ...options, env: { ...env, ...options.env } });
  return { vault, server, model, env, start, compile: (args?, options?) => start(args, options).done };
}
