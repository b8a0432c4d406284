// The settings of one model: the one that compiles, the one that answers, or the judge.
import type { SettingDefinition, SettingDefinitionGroup } from "obsidian";
import type { ModelChoice } from "../../pkg/catena";
import type { Catena } from "../catena";
import { PROVIDERS, isProvider } from "../model/providers";
import { t } from "../strings";
import { parseAmount, parseWhole, validate, type Fields } from "./fields";
import { renderConnectionTest, renderModelName } from "./model-picker";

type Role = "model" | "ask_model" | "judge";

const WORDS = {
  model: { heading: t.settings.model, none: t.settings.noModel, help: t.settings.providerHelp },
  ask_model: { heading: t.ask.model, none: t.ask.sameModel, help: t.ask.modelHelp },
  judge: { heading: t.settings.judge, none: t.settings.noJudge, help: t.settings.judgeHelp },
};

/** What was set for a provider before another was picked, so that looking around loses nothing. */
const earlier = new Map<string, ModelChoice>();

export function modelGroup(catena: Catena, fields: Fields, role: Role, redraw: () => void): SettingDefinitionGroup {
  const { settings } = catena;
  const chosen = settings.current[role];
  const providers = Object.entries(PROVIDERS).filter(([name]) => role !== "judge" || name !== "builtin");
  const options = {
    "": WORDS[role].none,
    ...Object.fromEntries(providers.map(([name, { label }]) => [name, label])),
  };
  const provider = fields.bind(
    { name: t.settings.provider, desc: WORDS[role].help },
    { type: "dropdown", key: `${role}.provider`, options },
    {
      get: () => settings.current[role]?.provider ?? "",
      async set(name: string) {
        const before = settings.current[role];
        if (before) earlier.set(`${role}.${before.provider}`, before);
        // The address never carries over: one provider's key would be sent to another's server.
        const next = isProvider(name) ? (earlier.get(`${role}.${name}`) ?? { provider: name }) : null;
        await settings.update({ [role]: next });
        redraw();
      },
    },
  );
  const reachable = chosen && isProvider(chosen.provider) && chosen.provider !== "builtin";
  return {
    type: "group",
    heading: WORDS[role].heading,
    items: [provider, ...(reachable ? providerRows(catena, fields, role, chosen) : [])],
  };
}

function providerRows(catena: Catena, fields: Fields, role: Role, chosen: ModelChoice): SettingDefinition[] {
  const { settings } = catena;
  const { provider } = chosen;
  const { defaultUrl, needsKey } = PROVIDERS[provider];
  const choice = (): ModelChoice => settings.current[role] ?? chosen;
  const save = (change: Partial<ModelChoice>): Promise<void> => settings.update({ [role]: { ...choice(), ...change } });
  const price = (name: string, key: "input_price" | "output_price"): SettingDefinition =>
    fields.bind(
      { name, desc: t.settings.priceHelp },
      { type: "text", key: `${role}.${key}`, validate: validate.amount },
      { get: () => String(choice()[key] ?? ""), set: (text: string) => save({ [key]: parseAmount(text) }) },
    );
  return [
    fields.bind(
      { name: t.settings.key, desc: needsKey ? t.settings.keyHelp : t.settings.optionalKeyHelp },
      { type: "secret", key: `${role}.secret` },
      {
        get: () => settings.current.secrets?.[provider] ?? "",
        set: (name: string | null) =>
          settings.update({ secrets: { ...settings.current.secrets, [provider]: name || undefined } }),
      },
    ),
    fields.bind(
      { name: t.settings.baseUrl, desc: defaultUrl ? t.settings.baseUrlHelp : t.settings.requiredUrlHelp },
      { type: "text", key: `${role}.base_url`, placeholder: defaultUrl, validate: validate.url },
      { get: () => choice().base_url ?? "", set: (url: string) => save({ base_url: url.trim() || undefined }) },
    ),
    {
      name: t.settings.modelName,
      desc: t.settings.modelNameHelp,
      render: (setting) => renderModelName(catena, setting, choice, save),
    },
    {
      name: t.settings.test,
      desc: t.settings.testHelp,
      render: (setting) => renderConnectionTest(catena, setting, choice),
    },
    fields.bind(
      { name: t.settings.context, desc: t.settings.contextHelp },
      { type: "text", key: `${role}.context`, validate: validate.whole },
      {
        get: () => String(choice().context ?? ""),
        set: (text: string) => save({ context: parseWhole(text) || undefined }),
      },
    ),
    price(t.settings.inputPrice, "input_price"),
    price(t.settings.outputPrice, "output_price"),
  ];
}
