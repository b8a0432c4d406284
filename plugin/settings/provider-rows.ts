// What every choice of a model has in the settings: a provider, its key and its address.
import type { SettingDefinition } from "obsidian";
import type { ModelChoice, Provider } from "../../pkg/catena";
import { PROVIDERS } from "../model/providers";
import { t } from "../strings";
import { validate, type Fields } from "./fields";
import type { SettingsStore } from "./store";

export type Role = "model" | "ask_model" | "judge" | "embedding";

export function providerLabel(provider: Provider): string {
  return provider === "builtin" || provider === "compatible"
    ? t.settings.providers[provider]
    : PROVIDERS[provider].label;
}

export function providerOptions(fits: (provider: Provider) => boolean): Record<string, string> {
  const providers = (Object.keys(PROVIDERS) as Provider[]).filter(fits);
  return Object.fromEntries(providers.map((provider) => [provider, providerLabel(provider)]));
}

/** `chosen` is the choice when the rows were drawn. `choice` gives it as it is now, and `save` changes it. */
export function providerRows(settings: SettingsStore, fields: Fields, role: Role, chosen: ModelChoice) {
  const { provider } = chosen;
  const { defaultUrl, needsKey } = PROVIDERS[provider];
  const choice = (): ModelChoice => settings.current[role] ?? chosen;
  const save = (change: Partial<ModelChoice>): Promise<void> => settings.update({ [role]: { ...choice(), ...change } });
  const rows: SettingDefinition[] = [
    fields.bind(
      { name: t.settings.key, desc: needsKey ? t.settings.keyHelp : t.settings.optionalKeyHelp },
      { type: "secret", key: `${role}.secret` },
      {
        get: () => settings.current.secrets?.[provider] ?? "",
        set: (name: string | null) => settings.linkSecret(provider, name),
      },
    ),
    fields.bind(
      { name: t.settings.baseUrl, desc: defaultUrl ? t.settings.baseUrlHelp : t.settings.requiredUrlHelp },
      { type: "text", key: `${role}.base_url`, placeholder: defaultUrl, validate: validate.url },
      { get: () => choice().base_url ?? "", set: (url: string) => save({ base_url: url.trim() || undefined }) },
    ),
  ];
  return { rows, choice, save };
}
