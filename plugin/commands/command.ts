import type { TFile } from "obsidian";
import type { Catena } from "../catena";

interface Named {
  /** Hotkeys are saved under it, so it never changes. */
  id: string;
  name: string;
  icon: string;
}

/** A command has `run`, or `runOn` if it needs a current file. */
export type Command = Named &
  ({ run(catena: Catena): Promise<unknown> } | { runOn(catena: Catena, file: TFile): Promise<unknown> });
