// What the settings and the command line need to know about each provider, without loading any of them.
import type { ModelChoice, Provider } from "../../pkg/catena";

export interface ProviderInfo {
  label: string;
  /** Empty where the user must give one. */
  defaultUrl: string;
  /** The environment variable that the command line reads the key from. */
  keyVariable?: string;
  /** A provider that does not need a key may still take one, if it has a `keyVariable`. */
  needsKey: boolean;
  /** It has embedding models. */
  embeds?: boolean;
  /** Its list of models has their prices. */
  listsPrices?: boolean;
}

/** A provider that is the person's own agent program, not a server. */
export type Program = Extract<Provider, "claude-code" | "codex">;

export const PROVIDERS: Record<Provider, ProviderInfo> = {
  builtin: { label: "Built-in (no language model)", defaultUrl: "", needsKey: false },
  anthropic: {
    label: "Anthropic",
    defaultUrl: "https://api.anthropic.com/v1",
    keyVariable: "ANTHROPIC_API_KEY",
    needsKey: true,
  },
  openai: {
    label: "OpenAI",
    defaultUrl: "https://api.openai.com/v1",
    keyVariable: "OPENAI_API_KEY",
    needsKey: true,
    embeds: true,
  },
  google: {
    label: "Google",
    defaultUrl: "https://generativelanguage.googleapis.com/v1beta",
    keyVariable: "GEMINI_API_KEY",
    needsKey: true,
    embeds: true,
  },
  openrouter: {
    label: "OpenRouter",
    defaultUrl: "https://openrouter.ai/api/v1",
    keyVariable: "OPENROUTER_API_KEY",
    needsKey: true,
    embeds: true,
    listsPrices: true,
  },
  ollama: {
    label: "Ollama",
    defaultUrl: "http://localhost:11434",
    keyVariable: "OLLAMA_API_KEY",
    needsKey: false,
    embeds: true,
  },
  compatible: {
    label: "OpenAI-compatible server",
    defaultUrl: "",
    keyVariable: "OPENAI_COMPATIBLE_API_KEY",
    needsKey: false,
    embeds: true,
  },
  "claude-code": { label: "Claude Code", defaultUrl: "", needsKey: false },
  codex: { label: "Codex", defaultUrl: "", needsKey: false },
};

export const PROGRAMS: Program[] = ["claude-code", "codex"];

export function isProgram(provider: Provider): provider is Program {
  return (PROGRAMS as Provider[]).includes(provider);
}

export function isProvider(name: string): name is Provider {
  return Object.hasOwn(PROVIDERS, name);
}

export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/.test(hostname);
}

/** A choice as `--model` spells it. */
export function modelLabel({ provider, name }: ModelChoice): string {
  return provider === "builtin" ? provider : `${provider}:${name}`;
}
