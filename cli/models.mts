// Reaches the chosen model under Node, with what the environment says about keys and programs.
import type { Host, ModelChoice, Provider } from "../pkg/catena";
import { PROVIDERS, complete, describeModel, isProgram, type Connection } from "../plugin/model";
import { embed } from "../plugin/model/embed";
import { askProgram, describeProgramModel, notInstalled } from "../plugin/model/programs";
import { COMMANDS, findProgram, pathFolders } from "../plugin/model/programs/find";
import type { Program } from "../plugin/model/providers";
import { patientFetch } from "./fetch.mts";
import { nodeSystem } from "./system.mts";

type Listener = Pick<Connection, "signal" | "onRetry" | "onText">;

export function modelServices(listener: Listener): Pick<Host, "complete" | "describeModel" | "embed"> {
  const connection = ({ provider }: ModelChoice): Connection => ({
    ...listener,
    key: keyFor(provider),
    isCommandLine: true,
    fetch: patientFetch,
  });
  return {
    async complete(request, onEvent) {
      const { provider } = request.model;
      if (isProgram(provider)) return askProgram(request, { ...listener, ...(await installed(provider)), onEvent });
      return complete({ ...request, model: withWorkspace(request.model) }, { ...connection(request.model), onEvent });
    },
    async describeModel(choice) {
      if (!isProgram(choice.provider)) return describeModel(withWorkspace(choice), connection(choice));
      const found = await installed(choice.provider).catch(() => null);
      return found && describeProgramModel(choice, { ...found, signal: listener.signal });
    },
    embed: (request) => embed(request, connection(request.model)),
  };
}

export function keyFor(provider: Provider): string | undefined {
  const others = provider === "google" ? ["GOOGLE_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY"] : [];
  return [PROVIDERS[provider].keyVariable, ...others].map((name) => name && process.env[name]).find(Boolean);
}

function withWorkspace(choice: ModelChoice): ModelChoice {
  const named = choice.provider === "anthropic" && process.env.ANTHROPIC_WORKSPACE_ID?.trim();
  return named ? { ...choice, workspace: named } : choice;
}

async function installed(program: Program) {
  const system = await nodeSystem();
  const variable = `CATENA_${COMMANDS[program].toUpperCase()}_PATH`;
  const named = process.env[variable];
  const file = named ? system.path.resolve(named) : await findProgram(system, program, pathFolders(system));
  if (!file) throw notInstalled(program, `give its path in ${variable}`);
  return { system, program, file };
}
