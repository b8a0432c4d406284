// What every command and view is given. Creating it starts nothing.
import { Component, getLanguage, type App, type Plugin } from "obsidian";
import { FileRoles } from "./file-roles";
import { createServices } from "./host";
import { Holders } from "./host/holders";
import { Programs } from "./host/programs";
import { Jobs } from "./jobs/jobs";
import { SettingsStore } from "./settings/store";
import { Signal } from "./signal";
import { CoreClient } from "./worker/client";

export class Catena extends Component {
  readonly app: App;
  readonly id: string;
  readonly settings: SettingsStore;
  /** For operations that only read. Those that write go through `jobs`, one at a time. */
  readonly core: CoreClient;
  readonly jobs: Jobs;
  readonly programs: Programs;
  readonly fileRoles: FileRoles;
  /** The plugin is being turned off: whatever it put on the screen must go. */
  readonly closing = new Signal();
  isClosed = false;

  constructor(plugin: Plugin) {
    super();
    const { app, manifest } = plugin;
    const holders = new Holders();
    const stateFolder = manifest.dir ?? `${app.vault.configDir}/plugins/${manifest.id}`;
    this.app = app;
    this.id = manifest.id;
    this.settings = new SettingsStore(plugin, stateFolder);
    const services = createServices(app, stateFolder, holders, (provider) => this.settings.key(provider));
    // The app's language is passed on and never saved, since each device has its own.
    const forCore = async () => ({ language: getLanguage(), ...(await this.settings.load()) });
    this.programs = new Programs(app);
    this.core = new CoreClient(services, this.programs, holders, forCore);
    this.jobs = new Jobs(this.core);
    this.fileRoles = new FileRoles(this);
  }

  /** Hands the saved settings to the core, which fills in their defaults. */
  async configure(): Promise<void> {
    this.settings.inForce = await this.core.configure();
  }

  override onload(): void {
    // Settings that the core refuses are reported by the next operation, and in the settings tab.
    this.register(this.settings.changed.on(() => void this.configure().catch(() => undefined)));
  }

  override onunload(): void {
    this.isClosed = true;
    this.jobs.close();
    this.core.close();
    this.closing.emit();
  }
}
