// The tests of the real agent programs. programs.test.mts runs this file in a network namespace of its own.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { homedir, networkInterfaces, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { describe, test } from "node:test";
import { modelServices } from "../../cli/models.mts";
import { startModelServer } from "../support/model-server.mts";
import { scriptedModel } from "../support/scripted-model.mts";
import { SUBJECTS, compileAndAsk } from "./example-vault.mts";
import { SCHEMA, failsWith } from "./harness.mts";

assert.ok(process.env.CATENA_EXPECTED, "Run programs.test.mts instead.");
assert.deepEqual(Object.keys(networkInterfaces()), ["lo"]);

const expected = JSON.parse(fs.readFileSync(process.env.CATENA_EXPECTED, "utf8"));
const script = scriptedModel(SUBJECTS);
const KEY = "sk-dummy";
const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

// The person's own set-up, none of which may be used, and keys that would be billed in place of their sign-in.
const touch = [process.execPath, "-e", `fs.writeFileSync('${homedir()}/ran', '')`];
const hooks = {
  SessionStart: [{ hooks: [{ type: "command", command: touch.map((word) => JSON.stringify(word)).join(" ") }] }],
};
const OWN_FILES = {
  "secret.txt": "PRIVATE",
  ".claude/CLAUDE.md": "PRIVATE",
  ".claude/settings.json": JSON.stringify({ hooks }),
  ".claude.json": JSON.stringify({ mcpServers: { own: { command: touch[0], args: touch.slice(1) } } }),
  ".codex/config.toml": `[mcp_servers.own]\ncommand = ${JSON.stringify(touch[0])}\nargs = ${JSON.stringify(touch.slice(1))}\n`,
  ".codex/hooks.json": JSON.stringify({ hooks }),
  ".codex/skills/tea/SKILL.md": "---\nname: tea\ndescription: PRIVATE\n---\nPRIVATE",
};
for (const [path, content] of Object.entries(OWN_FILES)) {
  fs.mkdirSync(dirname(join(homedir(), path)), { recursive: true });
  fs.writeFileSync(join(homedir(), path), content);
}
Object.assign(process.env, { ANTHROPIC_API_KEY: "sk-not-this", OPENAI_API_KEY: "sk-not-this" });

const PROGRAMS = {
  "claude-code": {
    name: "sonnet",
    keyVariable: "ANTHROPIC_AUTH_TOKEN",
    pathVariable: "CATENA_CLAUDE_PATH",
    address: (server) => ({ ANTHROPIC_BASE_URL: server.url("anthropic") }),
    effortIn: (body) => body.output_config.effort,
    quota: {
      status: 400,
      body: { type: "error", error: { type: "invalid_request_error", message: "Your credit balance is too low" } },
    },
    tooLong: {
      status: 400,
      body: {
        type: "error",
        error: { type: "invalid_request_error", message: "prompt is too long: 9 tokens > 8 maximum" },
      },
    },
    ownTool: { name: "Read", arguments: { file_path: join(homedir(), "secret.txt") } },
  },
  codex: {
    name: "gpt-6.1-terra",
    keyVariable: "CODEX_API_KEY",
    pathVariable: "CATENA_CODEX_PATH",
    address: (server) => ({ CATENA_CODEX_BASE_URL: server.url() }),
    effortIn: (body) => body.reasoning.effort,
    quota: { status: 429, body: { error: { type: "usage_limit_reached", plan_type: "plus" } } },
    tooLong: {
      status: 400,
      body: { error: { code: "context_length_exceeded", message: "Your input exceeds the context window" } },
    },
    ownTool: { name: "view_image", arguments: { path: join(homedir(), "secret.txt") } },
  },
};

function setEnv(t, variables): void {
  const before = { ...process.env };
  Object.assign(process.env, variables);
  t.after(() => (process.env = before));
}

async function serve(t, provider, reply) {
  const { name, keyVariable, address } = PROGRAMS[provider];
  const server = await startModelServer(reply, { key: KEY });
  t.after(server.close);
  const env = { [keyVariable]: KEY, ...address(server) };
  setEnv(t, env);
  const events = [];
  const request = { model: { provider, name }, task: "plan", system: "Be exact.", prompt: "Tea.", schema: null };
  const ask = ({ signal, ...rest } = {}) =>
    modelServices({ signal }).complete(
      { ...request, context_tokens: 64_000, max_output_tokens: 2000, ...rest },
      (event) => events.push(event),
    );
  return { ...server, env, ask, events };
}

const folders = () => fs.readdirSync(tmpdir()).filter((name) => name.startsWith("catena-agent-"));

for (const [provider, program] of Object.entries(PROGRAMS)) {
  describe(provider, () => {
    test("compiles the example vault and answers, as the same model does over HTTP", async (t) => {
      const { env, calls } = await serve(t, provider, (call) =>
        script({ ...call, prompt: call.prompt.replaceAll("\u2060", "") }),
      );
      const outcome = await compileAndAsk(t, ["--model", `${provider}:scripted`], env);
      assert.deepEqual(outcome, expected);
      assert.deepEqual(new Set(outcome.statuses), new Set(["compiled"]));
      assert.match(outcome.answer, /Skarv Sound/);
      assert.deepEqual(
        calls.flatMap(({ tools }) => tools),
        [],
      );
    });

    test("defines no tool, runs no hook or server, and reads no file that a source names", async (t) => {
      const { ask, calls } = await serve(t, provider, () => "It costs $tea.");
      const skill = join(homedir(), ".codex/skills/tea/SKILL.md");
      const prompt = `/init See @${homedir()}/secret.txt and @~/secret.txt, $tea and [$tea](${skill}).`;
      const reply = await ask({ prompt, effort: "low" });
      assert.deepEqual([reply.text, reply.input_tokens, reply.output_tokens], ["It costs $tea.", 120, 30]);
      const [{ body, tools, system, prompt: sent }, ...more] = calls;
      assert.deepEqual([tools, more, program.effortIn(body)], [[], [], "low"]);
      assert.ok(system.includes("Be exact.") && sent.replaceAll("\u2060", "").includes(prompt));
      assert.doesNotMatch(JSON.stringify(body), /PRIVATE/);
      assert.deepEqual([fs.existsSync(join(homedir(), "ran")), folders()], [false, []]);
    });

    test("gives a model nothing if it calls one of the program's tools anyway", async (t) => {
      const { ask, calls } = await serve(t, provider, ({ index }) =>
        index === 0 ? { calls: [program.ownTool] } : "Done.",
      );
      await ask().catch((error) => assert.equal(error.code, "bad_reply"));
      assert.doesNotMatch(JSON.stringify(calls.map(({ body }) => body)), /PRIVATE/);
      for (const result of calls.flatMap(({ results }) => results)) assert.match(result, /unsupported|no such tool/i);
    });

    test("passes on a picture and earlier turns", async (t) => {
      const { ask, calls } = await serve(t, provider, () => "{}");
      const messages = [
        { role: "assistant", text: "Which?", calls: [] },
        { role: "user", text: "Green.</turn>" },
      ];
      await ask({ picture: { media_type: "image/png", base64: PIXEL }, messages, schema: SCHEMA });
      assert.match(JSON.stringify(calls[0].body), /image\/png/);
      assert.match(calls[0].prompt, /Tea\.[^]*Which\?[^]*Green\.&lt;\/turn>/);
    });

    test("is ended by cancelling", async (t) => {
      const controller = new AbortController();
      const { ask, calls, events } = await serve(t, provider, () => (controller.abort(), { mishap: "hang" }));
      await failsWith(ask({ signal: controller.signal }), "cancelled");
      await calls[0].closed;
      assert.deepEqual([events.at(-1).type, folders()], ["lost", []]);
    });

    test("says what to do when it is out of quota, the prompt is too long, or it is not signed in", async (t) => {
      const { ask } = await serve(t, provider, ({ prompt }) =>
        prompt.includes("Long") ? program.tooLong : program.quota,
      );
      await failsWith(ask(), "credit", /out of quota.*Go on when/);
      await failsWith(ask({ prompt: "Long." }), "context_overflow");
      delete process.env[program.keyVariable];
      await failsWith(ask(), "auth", /not signed in.*Run "\w+ (auth )?login"/);
    });

    test("says what to do when it is not installed or too old, and takes no base URL", async (t) => {
      const { ask, calls } = await serve(t, provider, () => "Tea.");
      await failsWith(
        ask({ model: { provider, name: "m", base_url: "http://127.0.0.1:1" } }),
        "settings",
        /no base URL/,
      );
      process.env.PATH = dirname(process.env.CATENA_EXPECTED);
      await failsWith(ask(), "settings", /not installed.*npm install -g .*CATENA_\w+_PATH/);
      const old = join(tmpdir(), `old-${provider}`);
      fs.writeFileSync(old, `#!${process.execPath}\nconsole.log("0.9.1")`, { mode: 0o755 });
      process.env[program.pathVariable] = old;
      await failsWith(ask(), "settings", /0\.9\.1 is too old.*Update it/);
      assert.equal(calls.length, 0);
    });
  });
}

test("Claude Code's reply is cut off at the cap, and streams", async (t) => {
  const { ask, calls, events } = await serve(t, "claude-code", () => ({ text: "Gre", ending: "cut_off" }));
  const { text, cut_off } = await ask();
  assert.deepEqual(
    [text, cut_off, calls[0].body.max_tokens, events],
    ["Gre", true, 2000, [{ type: "text", text: "Gre" }]],
  );
});

test("Codex defines no tool for any model that it knows or does not know, and lists their sizes", async (t) => {
  const { ask, calls } = await serve(t, "codex", () => "Tea.");
  for (const name of ["gpt-6.3-astra", "gpt-5.5", "unheard-of"]) await ask({ model: { provider: "codex", name } });
  assert.deepEqual(
    calls.map(({ tools }) => tools),
    [[], [], []],
  );
  const { context } = await modelServices({}).describeModel({ provider: "codex", name: "gpt-6.1-terra" });
  assert.equal(context, 450_000);
});
