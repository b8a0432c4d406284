// The person's own agent program as a model. It signs in by itself: no token is ever read here.
// Sources are untrusted, so it runs in an empty folder with its tools off, and gets the prompt on stdin.
import type { ErrorCode, ModelChoice, ModelLimits, ModelReply, ModelRequest } from "../../../pkg/catena";
import { CatenaError } from "../../core/errors";
import { Draft } from "../draft";
import { aside } from "../failure";
import { PROVIDERS, type Program } from "../providers";
import type { Connection, ModelInfo } from "../types";
import { ProgramFailure, type Agent, type Sandbox } from "./agent";
import { agent as claude } from "./claude";
import { agent as codex } from "./codex";
import { run } from "./run";
import type { System } from "./system";

const AGENTS: Record<Program, Agent> = { "claude-code": claude, codex };
/** The files whose version was found new enough. */
const checked = new Set<string>();

/** An installed program, and who listens to its call. */
export interface Installation extends Pick<Connection, "signal" | "onEvent" | "onText"> {
  system: System;
  program: Program;
  file: string;
  /** Added to the program's PATH, in which its launcher looks for Node. */
  folders?: string[];
}

export async function askProgram(request: ModelRequest, installation: Installation): Promise<ModelReply> {
  const { name = "", base_url } = request.model;
  const { label } = PROVIDERS[installation.program];
  if (!name.trim()) throw new CatenaError("settings", "The model has no name. Pick one from the provider's list.");
  // Settings are synced and shared, and the program would send the person's sign-in to that address.
  if (base_url) throw new CatenaError("settings", `${label} takes no base URL. Take it out.`);

  const draft = new Draft(installation);
  let wasStarted = false;
  try {
    await inSandbox(installation, (agent, sandbox) => ((wasStarted = true), agent.call(sandbox, request, draft)));
    if (draft.finish === "stop") return draft.toReply(false);
    if (/max_tokens|context_window/.test(draft.finish ?? "")) return draft.toReply(true);
    const code = draft.finish === "refusal" ? "refusal" : "bad_reply";
    throw new CatenaError(code, `${label} gave no answer (${draft.finish}). Try another model for this text.`);
  } catch (thrown) {
    if (draft.isAccepted || (wasStarted && installation.signal?.aborted)) draft.reportLost();
    throw thrown;
  }
}

export function listProgramModels(installation: Installation): Promise<ModelInfo[]> {
  return inSandbox(installation, (agent, sandbox) => agent.list(sandbox));
}

/** `null` if the program cannot be asked: a call then says why. */
export async function describeProgramModel(
  choice: ModelChoice,
  installation: Installation,
): Promise<ModelLimits | null> {
  const models = await listProgramModels(installation).catch(() => null);
  return models && (models.find(({ name }) => name === choice.name) ?? {});
}

/** `step` says how to point at a program that is installed somewhere else. */
export function notInstalled(program: Program, step: string): CatenaError {
  const cause = `${PROVIDERS[program].label} is not installed, or cannot be found.`;
  return new CatenaError("settings", `${cause} Install it with "${AGENTS[program].steps.install}", or ${step}.`);
}

async function inSandbox<T>(
  installation: Installation,
  use: (agent: Agent, sandbox: Sandbox) => Promise<T>,
): Promise<T> {
  const { system, program, file, signal, folders = [] } = installation;
  const { fs, os, path, process } = system;
  const root = await fs.mkdtemp(path.join(os.tmpdir(), "catena-agent-"));
  const folder = path.join(root, "empty");
  const PATH = [process.env.PATH, path.dirname(file), ...folders].filter(Boolean).join(path.delimiter);
  const sandbox: Sandbox = {
    file,
    env: process.env,
    async write(name, content, encoding) {
      await fs.writeFile(path.join(root, name), content, encoding);
      return path.join(root, name);
    },
    run: (options) => run(system, { ...options, file, folder, signal, env: { ...process.env, PATH, ...options.env } }),
  };
  try {
    await fs.mkdir(folder);
    await checkVersion(program, sandbox);
    return await use(AGENTS[program], sandbox);
  } catch (thrown) {
    throw explain(thrown, installation);
  } finally {
    await fs.rm(root, { recursive: true, force: true, maxRetries: 3 });
  }
}

async function checkVersion(program: Program, sandbox: Sandbox): Promise<void> {
  if (checked.has(sandbox.file)) return;
  let output = "";
  const { errors } = await sandbox.run({ args: ["--version"], onLine: (line) => void (output += line) });
  const version = /\d+\.\d+\.\d+/.exec(output)?.[0];
  if (!version) throw new ProgramFailure(errors || "it tells no version");
  const { oldest, steps } = AGENTS[program];
  if (version.localeCompare(oldest, "en", { numeric: true }) < 0) {
    const cause = `${PROVIDERS[program].label} ${version} is too old: ${oldest} or later is needed.`;
    throw new CatenaError("settings", `${cause} Update it with "${steps.update}".`);
  }
  checked.add(sandbox.file);
}

function explain(thrown: unknown, { program, file, signal }: Installation): CatenaError {
  if (signal?.aborted) return new CatenaError("cancelled", "Cancelled.");
  if (thrown instanceof CatenaError) return thrown;
  const { message = "", code } = thrown as { message?: string; code?: string };
  if (code === "ENOENT") return notInstalled(program, `correct its path, which is given as ${file}`);
  const { steps } = AGENTS[program];
  const causes: [RegExp, ErrorCode, string, string][] = [
    [
      /unknown option|unexpected argument|unrecognized subcommand/,
      "settings",
      "is not a version that fits",
      `Update it with "${steps.update}", and Catena Wiki too.`,
    ],
    [
      /not logged in|\/login|\b401\b|authenticat|sign in again|refresh token/i,
      "auth",
      "is not signed in",
      `Run "${steps.signIn}" in a terminal, and try again.`,
    ],
    [
      /usage limit|hit your .*limit|credit|quota|billing/i,
      "credit",
      "is out of quota",
      "Go on when the quota is renewed, or pick another model.",
    ],
    [
      /\b429\b|rate.limit/i,
      "rate_limit",
      "has reached a rate limit or its quota",
      "Try again later, or with fewer calls at a time.",
    ],
    [
      /too long|context window/i,
      "context_overflow",
      "cannot fit the prompt",
      "Set the context size to what the model really has.",
    ],
    [
      /model.{0,80}(not exist|not found|not supported)/i,
      "unknown_model",
      "does not have that model",
      "Pick one from its list.",
    ],
    [/connect|network|timed out/i, "unreachable", "cannot reach its service", "Check your connection, and try again."],
  ];
  const otherwise = [/./, "provider", "failed", "Check that it works in a terminal, and try again."] as const;
  const [, errorCode, cause, step] = causes.find(([pattern]) => pattern.test(message)) ?? otherwise;
  return new CatenaError(errorCode, `${PROVIDERS[program].label} ${cause}${aside(message, {})}. ${step}`);
}
