// The agent programs of this computer. One runs only once the person has chosen it here: that saves its path, in this
// device's storage and never in a file that is synced.
import { Platform, type App } from "obsidian";
import type { ModelChoice, ModelLimits, ModelReply, ModelRequest } from "../../pkg/catena";
import { CatenaError } from "../core/errors";
import type { Installation } from "../model/programs";
import { findProgram, pathFolders, usualFolders } from "../model/programs/find";
import { PROVIDERS, type Program } from "../model/providers";
import type { ModelInfo } from "../model/types";
import { t } from "../strings";
import { lentSystem } from "./node";

type Listener = Pick<Installation, "signal" | "onEvent" | "onText">;

export class Programs {
  constructor(private readonly app: App) {}

  /** A phone can run none. */
  static get areAvailable(): boolean {
    return Platform.isDesktopApp;
  }

  path(program: Program): string {
    return (this.app.loadLocalStorage(storageKey(program)) as string | null) ?? "";
  }

  setPath(program: Program, path: string): void {
    this.app.saveLocalStorage(storageKey(program), path.trim() || null);
  }

  /** Where it is installed. Looking runs nothing and saves nothing. */
  async find(program: Program): Promise<string | undefined> {
    const system = lentSystem();
    if (!system) return undefined;
    const folders = [...pathFolders(system), ...(await usualFolders(system))];
    return this.path(program) || findProgram(system, program, folders);
  }

  /** The person has chosen it on this device. */
  async allow(program: Program): Promise<void> {
    this.setPath(program, (await this.find(program)) ?? "");
  }

  async complete(request: ModelRequest, listener: Listener): Promise<ModelReply> {
    return (await load()).askProgram(request, await this.installation(request.model, listener));
  }

  async list(choice: ModelChoice, listener: Listener): Promise<ModelInfo[]> {
    return (await load()).listProgramModels(await this.installation(choice, listener));
  }

  async describe(choice: ModelChoice, listener: Listener): Promise<ModelLimits | null> {
    const installation = await this.installation(choice, listener).catch(() => null);
    return installation && (await load()).describeProgramModel(choice, installation);
  }

  private async installation({ provider }: ModelChoice, listener: Listener): Promise<Installation> {
    const program = provider as Program;
    const { label } = PROVIDERS[program];
    const system = lentSystem();
    if (!system) throw new CatenaError("settings", t.settings.programNeedsDesktop(label));
    const file = this.path(program);
    if (file) return { ...listener, system, program, file, folders: await usualFolders(system) };
    if (await this.find(program)) throw new CatenaError("settings", t.settings.programNotAllowed(label));
    throw (await load()).notInstalled(program, "enter its path in the plugin's settings");
  }
}

const load = () => import("../model/programs");

function storageKey(program: Program): string {
  return `catena-wiki-path-${program}`;
}
