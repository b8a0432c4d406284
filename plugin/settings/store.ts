// The settings in data.json. The core owns their defaults and their rules; a key is never among them.
import type { Plugin } from "obsidian";
import type { Provider, ServiceKey, Settings } from "../../pkg/catena";
import { CatenaError } from "../core/errors";
import { readIfPresent } from "../host/bytes";
import { Signal } from "../signal";
import { t } from "../strings";

export interface SavedSettings extends Settings {
  /** For each provider and service, the name under which Obsidian's secret storage holds its key. */
  secrets?: Partial<Record<Provider | ServiceKey, string>>;
  /** The first screen has been shown. */
  welcomed?: boolean;
}

export class SettingsStore {
  /** The saved settings changed, here or on another device. */
  readonly changed = new Signal();
  private saved: SavedSettings = {};
  /** The settings as the core took them. Empty until it has started. */
  inForce: Settings = {};
  private loading: Promise<void> | undefined;

  constructor(
    private readonly plugin: Pick<Plugin, "app" | "saveData">,
    private readonly folder: string,
  ) {}

  /** What is saved, over the core's defaults. */
  get current(): SavedSettings {
    return { ...this.inForce, ...this.saved };
  }

  async load(): Promise<SavedSettings> {
    this.loading ??= this.read().catch((thrown: unknown) => {
      this.loading = undefined;
      throw thrown;
    });
    await this.loading;
    return this.saved;
  }

  async reload(): Promise<void> {
    this.loading = undefined;
    // A file that cannot be read is reported by the next operation.
    await this.load().catch(() => undefined);
    this.changed.emit();
  }

  /** Keys that this version does not know stay as they are. */
  async update(change: SavedSettings): Promise<void> {
    await this.load();
    this.saved = { ...this.saved, ...change };
    this.changed.emit();
    await this.plugin.saveData(this.saved);
  }

  key(provider: Provider | ServiceKey): string | undefined {
    const name = this.saved.secrets?.[provider];
    return (name && this.plugin.app.secretStorage.getSecret(name)?.trim()) || undefined;
  }

  linkSecret(provider: Provider | ServiceKey, name: string | null): Promise<void> {
    return this.update({ secrets: { ...this.saved.secrets, [provider]: name || undefined } });
  }

  /** Under a name of this plugin's own, so that no secret that another plugin shares is overwritten. */
  saveKey(provider: Provider, key: string): Promise<void> {
    const name = `catena-wiki-${provider}`;
    this.plugin.app.secretStorage.setSecret(name, key.trim());
    return this.linkSecret(provider, name);
  }

  /** Not `loadData`, which takes a damaged file for a missing one: the next save would then overwrite it. */
  private async read(): Promise<void> {
    const path = `${this.folder}/data.json`;
    const bytes = await readIfPresent(this.plugin.app.vault.adapter, path);
    const text = bytes ? new TextDecoder().decode(bytes).trim() : "";
    let data: unknown;
    try {
      data = JSON.parse(text || "null") ?? {};
    } catch {
      data = undefined;
    }
    if (typeof data !== "object" || Array.isArray(data))
      throw new CatenaError("settings", t.errors.damagedSettings(path));
    this.saved = data as SavedSettings;
  }
}
