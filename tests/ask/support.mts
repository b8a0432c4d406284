// A scripted model that compiles, and answers questions with what a test gives it.
import { startModelServer } from "../support/model-server.mts";
import { passagesOf, scriptedReply, textOf } from "../support/scripted-model.mts";

export const SOURCES = {
  "raw/Road agency report.md": [
    "# Road agency report\n",
    "## History",
    "The Halvorsen Bridge spans the Tana. The Halvorsen Bridge opened in September 2020.\n",
    "## Design",
    "Engineers kept every pier on land to protect the salmon.\n",
  ].join("\n"),
  "raw/Audit.md": "The Halvorsen Bridge cost 710 million kroner. The Halvorsen Bridge was audited in March 2022.\n",
};

/**
 * It gives the replies in turn, and then the last again. `{words}` becomes the marker of the statement that has them.
 * The task that is set as its `hangsOn` gets a reply that never ends.
 */
export async function startAnswering(t, replies) {
  const server = await startModelServer((call) => {
    if (call.system.includes('"replaces"')) return JSON.stringify({ replaces: [], applies: "always" });
    if (server.hangsOn && call.task === server.hangsOn) return { text: "It", mishap: "hang" };
    if (!call.system.includes("NOT FOUND")) return textOf(scriptedReply(call, ["Halvorsen Bridge"]));
    const reply = replies.length > 1 ? replies.shift() : replies[0];
    const marker = (_, words) => `[${[...passagesOf(call)].find(([, text]) => text.includes(words))?.[0]}]`;
    const marked = (text) => text?.replace(/\{(\w+)\}/g, marker);
    return typeof reply === "string" ? marked(reply) : { ...reply, text: marked(reply.text) };
  });
  t.after(() => server.close());
  return server;
}
