// The two rows of the settings that talk to a provider: its list of models, and the connection test.
import { AbstractInputSuggest, type App, type Setting } from "obsidian";
import type { ModelChoice } from "../../pkg/catena";
import type { Catena } from "../catena";
import type { ModelInfo } from "../model/types";
import { t } from "../strings";
import { toCoreError } from "../worker/protocol";

/** The list is fetched when the field is first used, so merely opening the settings sends nothing. */
export function renderModelName(
  catena: Catena,
  setting: Setting,
  choice: () => ModelChoice,
  save: (change: Partial<ModelChoice>) => Promise<void>,
): () => void {
  const line = new ResultLine(setting);
  let fetched: { from: string; models: Promise<ModelInfo[]> } | undefined;
  const models = (): Promise<ModelInfo[]> => {
    const from = JSON.stringify([choice().base_url, catena.settings.current.secrets]);
    if (fetched?.from === from) return fetched.models;
    const list = line.show(
      (signal) => catena.core.call("list_models", choice(), { signal }),
      (found) => t.settings.fetched(found.length),
    );
    fetched = { from, models: list.then((found) => found ?? []) };
    return fetched.models;
  };
  setting.addText((text) => {
    text.setValue(choice().name ?? "").onChange((name) => save({ name: name.trim() }));
    const suggest = new ModelSuggest(catena.app, text.inputEl, models);
    suggest.onSelect(({ name }) => {
      text.setValue(name);
      suggest.close();
      void save({ name });
    });
    setting.addExtraButton((refresh) =>
      refresh
        .setIcon("refresh-cw")
        .setTooltip(t.settings.fetchModels)
        .onClick(() => {
          fetched = undefined;
          text.inputEl.blur();
          text.inputEl.focus();
        }),
    );
  });
  return () => line.abort();
}

export function renderConnectionTest(catena: Catena, setting: Setting, choice: () => ModelChoice): () => void {
  const line = new ResultLine(setting);
  const test = (signal: AbortSignal): Promise<string> => catena.core.call("test_connection", choice(), { signal });
  setting.addButton((button) => button.setButtonText(t.settings.testAction).onClick(() => line.show(test, String)));
  return () => line.abort();
}

/** Says under a row how its latest request went. */
class ResultLine {
  private readonly el: HTMLElement;
  private aborter = new AbortController();

  constructor(setting: Setting) {
    this.el = setting.descEl.createDiv({ cls: "catena-result", attr: { role: "status" } });
  }

  async show<T>(request: (signal: AbortSignal) => Promise<T>, describe: (value: T) => string): Promise<T | undefined> {
    this.abort();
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
      say(toCoreError(thrown, "internal").message, "bad");
      return undefined;
    }
  }

  abort(): void {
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

  override renderSuggestion({ name, label, context }: ModelInfo, el: HTMLElement): void {
    el.createDiv({ text: name });
    const notes = [label !== name && label, context && t.settings.contextOf(context)].filter(Boolean);
    if (notes.length > 0) el.createDiv({ text: notes.join(" · "), cls: "suggestion-note" });
  }
}
