// The settings tab, declared so that Obsidian draws and searches it.
import { PluginSettingTab, type Plugin, type SettingDefinition, type SettingDefinitionItem } from "obsidian";
import type { Catena } from "../catena";
import { followGroup } from "../follow/settings";
import { isAutomatic, setAutomatic } from "../jobs/auto-compile";
import { searchGroup } from "../search/settings";
import { scheduledDays, setScheduledDays } from "../jobs/lint";
import { t } from "../strings";
import { failureText } from "../strings/from-core";
import { Fields, amountText, parseAmount, parseWhole, validate } from "./fields";
import { modelGroup } from "./model-group";

export class SettingsTab extends PluginSettingTab {
  override icon = "library";
  private readonly fields = new Fields();

  constructor(
    plugin: Plugin,
    private readonly catena: Catena,
  ) {
    super(plugin.app, plugin);
  }

  override getSettingDefinitions(): SettingDefinitionItem[] {
    const { catena, fields } = this;
    const s = t.settings;
    const automatic = fields.bind(
      { name: s.auto, desc: s.autoHelp },
      { type: "toggle", key: "automatic" },
      { get: () => isAutomatic(this.app), set: (on: boolean) => setAutomatic(this.app, on) },
    );
    const schedule = fields.bind(
      { name: t.health.schedule, desc: t.health.scheduleHelp },
      { type: "dropdown", key: "deep_lint_days", options: t.health.intervals },
      { get: () => String(scheduledDays(this.app)), set: (days: string) => setScheduledDays(this.app, Number(days)) },
    );
    return [
      modelGroup(catena, fields, "model", () => this.update()),
      {
        type: "group",
        heading: s.reviewing,
        items: [
          this.toggle(s.reviewSingle, s.reviewSingleHelp, "review_single"),
          this.toggle(s.reviewBatch, s.reviewBatchHelp, "review_batch"),
        ],
      },
      modelGroup(catena, fields, "ask_model", () => this.update()),
      modelGroup(catena, fields, "judge", () => this.update()),
      {
        type: "group",
        heading: s.batches,
        items: [
          automatic,
          schedule,
          this.number(s.maxTokens, s.maxTokensHelp, "max_tokens"),
          this.number(s.maxCost, s.maxCostHelp, "max_cost"),
          this.number(s.concurrency, s.concurrencyHelp, "concurrency"),
        ],
      },
      searchGroup(catena, fields, () => this.update()),
      followGroup(catena, fields, () => this.update()),
      {
        type: "group",
        heading: s.folders,
        items: [
          this.folder(s.rawFolder, s.rawFolderHelp, "raw_folder"),
          this.folder(s.wikiFolder, s.wikiFolderHelp, "wiki_folder"),
        ],
      },
    ];
  }

  override getControlValue(key: string): unknown {
    return this.fields.bindings.get(key)?.get();
  }

  override async setControlValue(key: string, value: unknown): Promise<void> {
    await this.fields.bindings.get(key)?.set(value as never);
  }

  private toggle(name: string, desc: string, key: "review_single" | "review_batch"): SettingDefinition {
    const { settings } = this.catena;
    return this.fields.bind(
      { name, desc },
      { type: "toggle", key },
      { get: () => settings.current[key], set: (on: boolean) => settings.update({ [key]: on }) },
    );
  }

  private number(name: string, desc: string, key: "max_tokens" | "max_cost" | "concurrency"): SettingDefinition {
    const { settings } = this.catena;
    const [check, parse] = key === "max_cost" ? [validate.amount, parseAmount] : [validate.whole, parseWhole];
    return this.fields.bind(
      { name, desc },
      { type: "text", key, validate: check },
      {
        get: () => amountText(settings.current[key]),
        set: (text: string) => settings.update({ [key]: parse(text) ?? 0 }),
      },
    );
  }

  private folder(name: string, desc: string, key: "raw_folder" | "wiki_folder"): SettingDefinition {
    const { settings, core } = this.catena;
    const refusal = (folder: string): Promise<string | undefined> =>
      core.tryOut({ ...settings.current, [key]: folder }).then(
        () => undefined,
        (thrown: unknown) => failureText(thrown),
      );
    return this.fields.bind(
      { name, desc },
      { type: "folder", key, validate: refusal },
      { get: () => settings.current[key] ?? "", set: (folder: string) => settings.update({ [key]: folder }) },
    );
  }
}
