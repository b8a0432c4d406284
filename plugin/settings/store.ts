// The settings in data.json. The core owns their defaults and their rules; a key is never among them.
import type { Plugin } from "obsidian";
import type { Provider, Settings } from "../../pkg/catena";
import { Signal } from "../signal";

export interface SavedSettings extends Settings {
  /** For each provider, the name under which Obsidian's secret storage holds its key. */
  secrets?: Partial<Record<Provider, string>>;
}

export class SettingsStore {
  /** The saved settings changed, here or on another device. */
  readonly changed = new Signal();
  private saved: SavedSettings = {};
  /** The settings as the core took them. Empty until it has started. */
  inForce: Settings = {};
  private loading: Promise<void> | undefined;

  constructor(private readonly plugin: Pick<Plugin, "app" | "loadData" | "saveData">) {}

  /** What is saved, over the core's defaults. */
  get current(): SavedSettings {
    return { ...this.inForce, ...this.saved };
  }

  async load(): Promise<SavedSettings> {
    await (this.loading ??= this.read());
    return this.saved;
  }

  async reload(): Promise<void> {
    await (this.loading = this.read());
    this.changed.emit();
  }

  /** Keys that this version does not know stay as they are. */
  async update(change: SavedSettings): Promise<void> {
    await this.load();
    this.saved = { ...this.saved, ...change };
    this.changed.emit();
    await this.plugin.saveData(this.saved);
  }

  key(provider: Provider): string | undefined {
    const name = this.saved.secrets?.[provider];
    return (name && this.plugin.app.secretStorage.getSecret(name)?.trim()) || undefined;
  }

  private async read(): Promise<void> {
    const data: unknown = await this.plugin.loadData();
    this.saved = typeof data === "object" && data !== null && !Array.isArray(data) ? data : {};
  }
}
