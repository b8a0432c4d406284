// The two rows of the settings that talk to a provider: its list of models, and the connection test.
import { AbstractInputSuggest, type App, type Setting } from "obsidian";
import type { Capabilities, ModelChoice, ModelLimits } from "../../pkg/catena";
import type { Catena } from "../catena";
import type { ModelInfo } from "../model/types";
import { t } from "../strings";
import { failureText } from "../strings/from-core";

/** The list is fetched when the field is first used, so merely opening the settings sends nothing. */
export function renderModelName(
  catena: Catena,
  setting: Setting,
  choice: () => ModelChoice,
  save: (change: Partial<ModelChoice>) => Promise<void>,
): () => void {
  const server = (): string => JSON.stringify([choice().base_url, catena.settings.key(choice().provider)]);
  const line = new ResultLine(catena, setting, server);
  let fetched: { from: string; models: Promise<ModelInfo[]> } | undefined;
  const models = (): Promise<ModelInfo[]> => {
    const from = server();
    if (fetched?.from === from) return fetched.models;
    const list = line.show(
      (signal) => catena.core.call("list_models", choice(), { signal }),
      (found) => t.settings.fetched(found.length),
    );
    fetched = { from, models: list.then((found) => found ?? []) };
    return fetched.models;
  };
  setting.addText((text) => {
    text.inputEl.setAttr("aria-label", t.settings.modelName);
    text.setValue(choice().name ?? "").onChange((name) => save({ name: name.trim() }));
    const suggest = new ModelSuggest(catena.app, text.inputEl, models);
    suggest.onSelect(({ name }) => {
      text.setValue(name);
      suggest.close();
      void save({ name });
    });
    setting.addExtraButton((refresh) =>
      refresh
        .then(() => refresh.extraSettingsEl.setAttr("role", "button"))
        .setIcon("refresh-cw")
        .setTooltip(t.settings.fetchModels)
        .onClick(() => {
          fetched = undefined;
          text.inputEl.blur();
          text.inputEl.focus();
        }),
    );
  });
  return () => line.close();
}

export function renderConnectionTest(catena: Catena, setting: Setting, choice: () => ModelChoice): () => void {
  const line = new ResultLine(catena, setting, () =>
    JSON.stringify([choice(), catena.settings.key(choice().provider)]),
  );
  const test = (signal: AbortSignal) => catena.core.call("test_connection", choice(), { signal });
  const describe = (found: Capabilities): string =>
    `${t.settings.connected(choice().name ?? "")} ${factsOf(found).join(" · ")}.`;
  setting.addButton((button) => button.setButtonText(t.settings.testAction).onClick(() => line.show(test, describe)));
  return () => line.close();
}

function factsOf({ context, input_price: input, output_price: output }: Capabilities | ModelLimits): string[] {
  const hasPrices = typeof input === "number" && typeof output === "number";
  return [
    ...(context ? [t.settings.contextOf(context)] : []),
    ...(hasPrices ? [t.settings.pricesOf(input, output)] : []),
  ];
}

/** Says under a row how its latest request went, until what `subject` describes is changed. */
class ResultLine {
  private readonly el: HTMLElement;
  private readonly stopListening: () => void;
  private aborter = new AbortController();

  constructor({ settings }: Catena, setting: Setting, subject: () => string) {
    this.el = setting.descEl.createDiv({ cls: "catena-result", attr: { role: "status" } });
    let known = subject();
    this.stopListening = settings.changed.on(() => {
      if (known === subject()) return;
      known = subject();
      this.aborter.abort();
      this.el.empty();
    });
  }

  async show<T>(request: (signal: AbortSignal) => Promise<T>, describe: (value: T) => string): Promise<T | undefined> {
    this.aborter.abort();
    const { signal } = (this.aborter = new AbortController());
    const say = (text: string, state: string): void => {
      if (signal.aborted) return;
      this.el.setText(text);
      this.el.dataset.state = state;
    };
    say(t.settings.fetching, "waiting");
    try {
      const value = await request(signal);
      say(describe(value), "good");
      return value;
    } catch (thrown) {
      say(failureText(thrown), "bad");
      return undefined;
    }
  }

  close(): void {
    this.stopListening();
    this.aborter.abort();
  }
}

class ModelSuggest extends AbstractInputSuggest<ModelInfo> {
  constructor(
    app: App,
    input: HTMLInputElement,
    private readonly models: () => Promise<ModelInfo[]>,
  ) {
    super(app, input);
  }

  protected override async getSuggestions(query: string): Promise<ModelInfo[]> {
    const models = await this.models();
    // With a model already chosen, the point of the list is the others.
    if (models.some((model) => model.name === query)) return models;
    const words = query.toLowerCase().split(/\s+/);
    return models.filter((model) => words.every((word) => `${model.name} ${model.label}`.toLowerCase().includes(word)));
  }

  override renderSuggestion(model: ModelInfo, el: HTMLElement): void {
    const { name, label, remote } = model;
    el.createDiv({ text: remote ? t.welcome.inCloud(name) : name });
    const notes = [!remote && label !== name && label, ...factsOf(model)].filter(Boolean);
    if (notes.length > 0) el.createDiv({ text: notes.join(" · "), cls: "suggestion-note" });
  }
}
