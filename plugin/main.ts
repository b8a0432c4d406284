// The plugin's entry. Loading only registers things: the worker starts once the workspace is ready.
import { Platform, Plugin } from "obsidian";
import { Catena } from "./catena";
import { registerCommands } from "./commands";
import { registerFileMenu } from "./commands/file-menu";
import { registerTerminalCommands } from "./commands/terminal";
import { registerPageLook } from "./editor";
import { Announcer } from "./jobs/announcer";
import { AutoCompile } from "./jobs/auto-compile";
import { LintSchedule } from "./jobs/lint";
import { startUp } from "./jobs/start-up";
import { Indexer } from "./search/indexer";
import { SettingsTab } from "./settings/tab";
import { StatusBar } from "./ui/status-bar";
import { registerViews } from "./views";
import { welcomeOnce } from "./welcome/once";

export default class CatenaPlugin extends Plugin {
  readonly catena = new Catena(this);
  private readonly tab = new SettingsTab(this, this.catena);

  override onload(): void {
    const { catena } = this;
    this.addChild(catena);
    this.addChild(new Announcer(catena));
    registerViews(this, catena);
    registerPageLook(this, catena);
    registerCommands(this, catena);
    registerFileMenu(this, catena);
    if (Platform.isDesktopApp) registerTerminalCommands(this, catena);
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
    const { catena } = this;
    if (!Platform.isMobile) catena.addChild(new StatusBar(catena, this.addStatusBarItem()));
    await Promise.all([startUp(catena), welcomeOnce(catena)]);
    this.tab.update();
    catena.addChild(new AutoCompile(catena));
    catena.addChild(new LintSchedule(catena));
    // The indexer asks first, so that it is the one to fill the core's vault, from its cache.
    await catena.addChild(new Indexer(catena)).indexed;
    catena.addChild(catena.fileRoles);
  }
}
