// Claude Code in its print mode, with no tools, hooks, servers, skills or memory files.
import type { ModelRequest } from "../../../pkg/catena";
import { parseJson, type Draft } from "../draft";
import { ProgramFailure, promptOf, toolsAreOn, type Agent } from "./agent";

const SWITCHES = [
  "--print",
  "--verbose",
  "--input-format=stream-json",
  "--output-format=stream-json",
  "--include-partial-messages",
  "--tools=",
  "--strict-mcp-config",
  "--safe-mode",
  "--disable-slash-commands",
  "--no-session-persistence",
];

const ENVIRONMENT = {
  // It would be billed in place of the person's sign-in.
  ANTHROPIC_API_KEY: undefined,
  // Even without tools, it would read each file that a prompt names as @path.
  CLAUDE_CODE_DISABLE_ATTACHMENTS: "1",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  CLAUDE_CODE_MAX_RETRIES: "3",
  // It would summarise a prompt that does not fit.
  DISABLE_COMPACT: "1",
};

interface Usage {
  input_tokens?: number;
  output_tokens?: number;
  cache_read_input_tokens?: number;
  cache_creation_input_tokens?: number;
  output_tokens_details?: { thinking_tokens?: number } | null;
}

interface Line {
  type?: string;
  subtype?: string;
  tools?: unknown[];
  /** An event of the Messages API. */
  event?: {
    type: string;
    message?: { usage?: Usage };
    delta?: { text?: string; thinking?: string; stop_reason?: string };
    usage?: Usage;
  };
  is_error?: boolean;
  result?: string;
  usage?: Usage;
}

export const agent: Agent = {
  oldest: "2.1.358",
  steps: {
    install: "npm install -g @anthropic-ai/claude-code",
    signIn: "claude auth login",
    update: "claude update",
  },

  async call(sandbox, request, draft) {
    const args = [
      ...SWITCHES,
      `--model=${request.model.name}`,
      `--system-prompt-file=${await sandbox.write("system.md", request.system || "Do as the message says.")}`,
      ...(request.effort ? [`--effort=${request.effort}`] : []),
    ];
    const env = { ...ENVIRONMENT, CLAUDE_CODE_MAX_OUTPUT_TOKENS: String(request.max_output_tokens) };
    const onLine = (line: string) => read(parseJson(line) ?? {}, draft);
    const { errors } = await sandbox.run({ args, env, input: inputOf(request), onLine });
    if (draft.finish === undefined) throw new ProgramFailure(errors);
  },

  // It has no command that lists models. These aliases lead to the latest of each.
  list: () => Promise.resolve(["sonnet", "opus", "haiku", "fable"].map((name) => ({ name, label: name }))),
};

function inputOf(request: ModelRequest): string {
  const { picture } = request;
  const source = picture && { type: "base64", media_type: picture.media_type, data: picture.base64 };
  const content = [...(source ? [{ type: "image", source }] : []), { type: "text", text: promptOf(request) }];
  // `client_composed` says that nobody typed it, so nothing in it is a command or a file to attach.
  return `${JSON.stringify({ type: "user", client_composed: true, message: { role: "user", content } })}\n`;
}

function read(line: Line, draft: Draft): "stop" | void {
  const { type, event } = line;
  if (type === "system" && line.subtype === "init" && line.tools?.length !== 0) throw toolsAreOn("Claude Code");
  if (type === "result") {
    if (line.is_error) throw new ProgramFailure(line.result ?? line.subtype);
    [draft.text, draft.finish] = [line.result ?? "", "stop"];
    if (line.usage) count(line.usage, draft);
  }
  if (type !== "stream_event" || !event) return;

  if (event.type === "message_start") {
    [draft.isAccepted, draft.text] = [true, ""];
    count(event.message?.usage ?? {}, draft);
  }
  draft.addText(event.delta?.text ?? "");
  draft.reasoning += event.delta?.thinking ?? "";
  draft.tokens.output_tokens = event.usage?.output_tokens ?? draft.tokens.output_tokens;
  const reason = event.delta?.stop_reason;
  // Left to itself, it would pay for more turns to go on, and return only the last.
  if (reason && reason !== "end_turn") {
    draft.finish = reason;
    return "stop";
  }
}

function count(usage: Usage, draft: Draft): void {
  const { cache_read_input_tokens: read = 0, cache_creation_input_tokens: written = 0 } = usage;
  draft.tokens = {
    input_tokens: (usage.input_tokens ?? 0) + read + written,
    output_tokens: usage.output_tokens ?? 0,
    cache_read_tokens: read,
    cache_write_tokens: written,
    reasoning_tokens: usage.output_tokens_details?.thinking_tokens,
  };
}
