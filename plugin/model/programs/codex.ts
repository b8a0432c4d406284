// Codex in its non-interactive mode. It has no one switch for its tools: some follow its features, and the rest its
// catalogue of models, of which it is given a copy without them.
import { parseJson, type Draft } from "../draft";
import { ProgramFailure, promptOf, toolsAreOn, type Agent, type Sandbox } from "./agent";

const SWITCHES = [
  "exec",
  "--json",
  "--ephemeral",
  "--sandbox=read-only",
  "--skip-git-repo-check",
  "--ignore-user-config",
  "--ignore-rules",
];

const FEATURES_OFF = [
  "apps",
  "browser_use",
  "code_mode",
  "computer_use",
  "goals",
  "hooks",
  "image_generation",
  "incremental_tools",
  "memories",
  "multi_agent",
  "multi_agent_v2",
  "plugins",
  "shell_snapshot",
  "shell_tool",
  "skill_mcp_dependency_install",
  "sleep_tool",
  "tool_suggest",
  "unbounded_connection_retries",
  "unified_exec",
  "view_image",
  "workspace_dependencies",
];

const CONFIGURATION = {
  ...Object.fromEntries(FEATURES_OFF.map((name) => [`features.${name}`, false])),
  "agents.enabled": false,
  "analytics.enabled": false,
  approval_policy: "never",
  include_environment_context: false,
  include_permissions_instructions: false,
  project_doc_max_bytes: 0,
  "skills.bundled.enabled": false,
  "skills.include_instructions": false,
  "tools.experimental_request_user_input.enabled": false,
  web_search: "disabled",
};

const WITHOUT_TOOLS = {
  apply_patch_tool_type: null,
  experimental_supported_tools: [],
  multi_agent_version: null,
  node_repl_disabled: true,
  shell_type: "disabled",
  supports_search_tool: false,
  tool_mode: null,
};

/** No machine to run anything on, and no key that would be billed in place of the person's sign-in. */
const ENVIRONMENT = { CODEX_EXEC_SERVER_URL: "none", OPENAI_API_KEY: undefined };

/** Codex adds the file of each skill that a prompt names as $name. An invisible character keeps it from seeing one. */
const WORD_JOINER = "\u2060";

interface Listed {
  slug: string;
  display_name?: string;
  visibility?: string;
  context_window?: number;
  input_modalities?: string[];
}

interface Line {
  type?: string;
  item?: { type: string; text?: string };
  error?: { message: string };
  usage?: Partial<
    Record<`${"input" | "cached_input" | "cache_write_input" | "output" | "reasoning_output"}_tokens`, number>
  >;
}

const catalogues = new Map<string, Listed[]>();

export const agent: Agent = {
  oldest: "0.177.3",
  steps: { install: "npm install -g @openai/codex", signIn: "codex login", update: "npm install -g @openai/codex" },

  async call(sandbox, request, draft) {
    const { schema, picture } = request;
    const models = (catalogues.get(sandbox.file) ?? (await catalogue(sandbox))).map((one) => ({
      ...one,
      ...WITHOUT_TOOLS,
    }));
    const configuration = {
      ...CONFIGURATION,
      model_catalog_json: await sandbox.write("models.json", JSON.stringify({ models })),
      model_instructions_file: await sandbox.write("system.md", request.system || "Do as the message says."),
      model_reasoning_effort: request.effort,
      openai_base_url: sandbox.env.CATENA_CODEX_BASE_URL || undefined,
    };
    const args = [...SWITCHES, `--model=${request.model.name}`];
    for (const [key, value] of Object.entries(configuration)) {
      if (value !== undefined) args.push("-c", `${key}=${JSON.stringify(value)}`);
    }
    if (schema) args.push(`--output-schema=${await sandbox.write("schema.json", JSON.stringify(schema))}`);
    if (picture) {
      const name = `picture.${picture.media_type.replace(/^.*\W/, "")}`;
      args.push(`--image=${await sandbox.write(name, picture.base64, "base64")}`);
    }
    const input = promptOf(request).replace(/\$(?=\w)/g, () => `$${WORD_JOINER}`);
    const onLine = (line: string) => read(parseJson(line) ?? {}, draft);
    const { errors } = await sandbox.run({ args: [...args, "--", "-"], env: ENVIRONMENT, input, onLine });
    if (draft.finish === undefined) throw new ProgramFailure(errors);
  },

  list: async (sandbox) =>
    (await catalogue(sandbox))
      .filter(({ visibility }) => visibility !== "hide")
      .map((model) => ({
        name: model.slug,
        label: model.display_name ?? model.slug,
        // Beyond nine tenths of its window, Codex summarises the prompt.
        context: model.context_window ? Math.floor(model.context_window * 0.9) : undefined,
        pictures: model.input_modalities?.includes("image"),
      })),
};

async function catalogue(sandbox: Sandbox): Promise<Listed[]> {
  let text = "";
  const { errors } = await sandbox.run({
    args: ["debug", "models"],
    env: ENVIRONMENT,
    onLine: (line) => void (text += line),
  });
  const models = (parseJson(text) as { models?: Listed[] } | undefined)?.models;
  if (!models?.length) throw new ProgramFailure(errors);
  catalogues.set(sandbox.file, models);
  return models;
}

function read({ type, item, error, usage = {} }: Line, draft: Draft): void {
  if (item && !["agent_message", "reasoning", "error"].includes(item.type)) throw toolsAreOn("Codex");
  if (type === "turn.failed") throw new ProgramFailure(error?.message);
  if (type === "item.completed" && item?.type === "agent_message") {
    // Only its last message is the reply.
    [draft.isAccepted, draft.text] = [true, ""];
    draft.addText((item.text ?? "").replaceAll(`$${WORD_JOINER}`, () => "$"));
  }
  if (type !== "turn.completed") return;
  draft.finish = "stop";
  draft.tokens = {
    input_tokens: usage.input_tokens ?? 0,
    output_tokens: usage.output_tokens ?? 0,
    cache_read_tokens: usage.cached_input_tokens,
    cache_write_tokens: usage.cache_write_input_tokens,
    reasoning_tokens: usage.reasoning_output_tokens,
  };
}
