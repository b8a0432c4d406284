// What each agent program offers to the rest of this folder, and what it is given.
import type { ModelRequest } from "../../../pkg/catena";
import { CatenaError } from "../../core/errors";
import type { Draft } from "../draft";
import type { ModelInfo } from "../types";
import type { Exit, Run } from "./run";

export interface Agent {
  /** The version that the tests show to have no tools when it is run our way. Older ones ignore unknown switches. */
  oldest: string;
  /** Commands for the person to run. */
  steps: { install: string; signIn: string; update: string };
  /** Fills `draft`. Throws a ProgramFailure with the program's own words if it gave no reply. */
  call(sandbox: Sandbox, request: ModelRequest, draft: Draft): Promise<void>;
  list(sandbox: Sandbox): Promise<ModelInfo[]>;
}

/** A program in an empty folder, which is deleted afterwards. */
export interface Sandbox {
  /** The program's path. */
  file: string;
  /** The environment of the host. */
  env: Run["env"];
  /** Writes a file beside the empty folder, and returns its path. */
  write(name: string, content: string, encoding?: "base64"): Promise<string>;
  /** `env` holds changes to the host's. */
  run(options: Pick<Run, "args" | "input" | "onLine"> & Partial<Pick<Run, "env">>): Promise<Exit>;
}

export class ProgramFailure extends Error {}

export function toolsAreOn(label: string): CatenaError {
  const cause = `${label} was stopped, because it has a tool turned on that a source could misuse.`;
  return new CatenaError("settings", `${cause} Update Catena Wiki, or pick another model.`);
}

/** A request as one text, since a program takes no earlier turns. */
export function promptOf({ prompt, messages = [] }: ModelRequest): string {
  if (messages.length === 0) return prompt;
  const turns = [{ role: "user", text: prompt }, ...messages].map(
    ({ role, text }) => `<turn role="${role}">\n${text.replace(/<(\/?turn)\b/gi, "&lt;$1")}\n</turn>`,
  );
  return `${turns.join("\n")}\n\nWrite the assistant's next turn of this conversation, without the tags.`;
}
