// The fewest settings that reach a provider: which one, the key, the model, and for a server of one's own its address.
import { Setting, type TextComponent } from "obsidian";
import type { ModelChoice, Provider } from "../../pkg/catena";
import type { Catena } from "../catena";
import { PROVIDERS, isProgram, isProvider } from "../model/providers";
import { validate } from "../settings/fields";
import { renderConnectionTest, renderModelName } from "../settings/model-picker";
import { providerOptions } from "../settings/provider-rows";
import { switchProvider } from "../settings/switch-provider";
import { t } from "../strings";
import { redraw } from "../ui/redraw";

export const FIRST_PROVIDER: Provider = "anthropic";

/** Returns what ends the requests that the form has started. */
export function drawHostedForm(catena: Catena, el: HTMLElement): () => void {
  const { settings } = catena;
  const choice = (): ModelChoice => settings.current.model ?? { provider: FIRST_PROVIDER };
  const save = (change: Partial<ModelChoice>): Promise<void> => settings.update({ model: { ...choice(), ...change } });
  let stops: (() => void)[] = [];
  const stop = (): void => stops.forEach((one) => one());

  const row = (name: string, help = ""): Setting => new Setting(el).setName(name).setDesc(help);
  const textRow = (name: string, help: string, fill: (text: TextComponent, setting: Setting) => void): void => {
    const setting = row(name, help);
    setting.addText((text) => {
      text.inputEl.setAttr("aria-label", name);
      fill(text, setting);
    });
  };

  const draw = (): void => {
    const { provider, base_url } = choice();
    const { needsKey } = PROVIDERS[provider];
    row(t.settings.provider).addDropdown((list) => {
      list.selectEl.setAttr("aria-label", t.settings.provider);
      list.addOptions(providerOptions((name) => name !== "builtin" && !isProgram(name))).setValue(provider);
      list.onChange(async (name) => {
        if (isProvider(name)) await switchProvider(catena, "model", { provider: name });
        stop();
        redraw(el, draw);
      });
    });
    if (!needsKey || base_url) {
      const help = PROVIDERS[provider].defaultUrl ? t.settings.baseUrlHelp : t.settings.requiredUrlHelp;
      textRow(t.settings.baseUrl, help, (text, setting) => {
        text.setValue(base_url ?? "").onChange((url) => {
          const fault = validate.url(url);
          setting.setDesc(fault ?? help);
          text.inputEl.ariaInvalid = String(fault !== undefined);
          return save({ base_url: (!fault && url.trim()) || undefined });
        });
      });
    }
    textRow(t.settings.key, needsKey ? t.settings.keyHelp : t.settings.optionalKeyHelp, (text) => {
      text.inputEl.setAttrs({ type: "password", autocomplete: "off" });
      text.setPlaceholder(settings.key(provider) ? t.welcome.keySaved : "");
      text.onChange((key) => settings.saveKey(provider, key));
    });
    if (provider === "anthropic") {
      textRow(t.settings.workspace, t.settings.workspaceHelp, (text) => {
        text.setValue(choice().workspace ?? "").onChange((id) => save({ workspace: id.trim() || undefined }));
      });
    }
    stops = [
      renderModelName(catena, row(t.settings.modelName, t.settings.modelNameHelp), choice, save),
      renderConnectionTest(catena, row(t.settings.test, t.settings.testHelp), choice),
    ];
  };
  draw();
  return stop;
}
