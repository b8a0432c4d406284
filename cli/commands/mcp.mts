import type { Command } from "../command.mts";
import { COMMIT_OPTION } from "../git.mts";
import { MODEL_OPTIONS } from "../settings.mts";
import { note } from "../terminal.mts";

export const mcp: Command = {
  summary: "Serve the vault to an agent, over the Model Context Protocol on stdio",
  asks: true,
  options: {
    write: { help: "Let the agent add sources, compile, save answers, revise and compare, as the model" },
    manage: { help: "Let it also resolve disputes, rename, merge, retract and undo" },
    ...COMMIT_OPTION,
    ...MODEL_OPTIONS,
  },
  async run(context) {
    if (process.stdin.isTTY) note("Waiting for an MCP client on the standard input. Ctrl-C quits.");
    // Other commands do not spend time loading the SDK.
    const { serve } = await import("../mcp/server.mts");
    const { flags } = context;
    await serve(context, flags.has("manage") ? "manage" : flags.has("write") ? "write" : "read");
    return { json: [], lines: [] };
  },
};
