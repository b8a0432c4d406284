// The plugin's entry. Loading only registers things: the worker starts once the workspace is ready.
import { Platform, Plugin } from "obsidian";
import { Catena } from "./catena";
import { registerCommands } from "./commands";
import { registerTerminalCommands } from "./commands/terminal";
import { Announcer } from "./jobs/announcer";
import { AutoCompile } from "./jobs/auto-compile";
import { LintSchedule } from "./jobs/lint";
import { startUp } from "./jobs/start-up";
import { Indexer } from "./search/indexer";
import { SettingsTab } from "./settings/tab";
import { registerViews } from "./views";

export default class CatenaPlugin extends Plugin {
  readonly catena = new Catena(this);
  private readonly tab = new SettingsTab(this, this.catena);

  override onload(): void {
    const { catena } = this;
    this.addChild(catena);
    this.addChild(new Announcer(catena, Platform.isMobile ? undefined : this.addStatusBarItem()));
    registerViews(this, catena);
    registerCommands(this, catena);
    registerTerminalCommands(this, catena);
    this.addSettingTab(this.tab);
    // Obsidian calls this at once when the plugin is turned on in a running app, hence the timer.
    this.app.workspace.onLayoutReady(() => {
      const timer = window.setTimeout(() => void this.start());
      this.register(() => window.clearTimeout(timer));
    });
  }

  override async onExternalSettingsChange(): Promise<void> {
    await this.catena.settings.reload();
    this.tab.update();
  }

  private async start(): Promise<void> {
    await startUp(this.catena);
    this.tab.update();
    this.catena.addChild(new AutoCompile(this.catena));
    this.catena.addChild(new LintSchedule(this.catena));
    this.catena.addChild(new Indexer(this.catena));
  }
}
