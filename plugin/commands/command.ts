import type { TFile } from "obsidian";
import type { Catena } from "../catena";
import { errorText } from "../strings/from-core";
import { notify } from "../ui/notices";
import { toCoreError } from "../worker/protocol";

interface Named {
  /** Hotkeys are saved under it, so it never changes. */
  id: string;
  name: string;
  icon: string;
}

/** One that needs a current file. */
export interface FileCommand extends Named {
  runOn(catena: Catena, file: TFile): Promise<unknown>;
}

export type Command = FileCommand | (Named & { run(catena: Catena): Promise<unknown> });

/** Nothing awaits a command, so its failure becomes a notice. */
export function start(catena: Catena, work: Promise<unknown>): void {
  work.catch((thrown: unknown) => {
    const error = toCoreError(thrown, "internal");
    if (error.code !== "cancelled") notify(catena, errorText(error), 0);
  });
}
