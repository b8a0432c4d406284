// The settings of one model: the one that compiles, the one that answers, or the judge.
import type { SettingDefinition, SettingDefinitionGroup } from "obsidian";
import type { ModelChoice } from "../../pkg/catena";
import type { Catena } from "../catena";
import { isProvider } from "../model/providers";
import { t } from "../strings";
import { parseAmount, parseWhole, validate, type Fields } from "./fields";
import { renderConnectionTest, renderModelName } from "./model-picker";
import { providerOptions, providerRows, type Role as AnyRole } from "./provider-rows";

type Role = Exclude<AnyRole, "embedding">;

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
  const options = { "": WORDS[role].none, ...providerOptions((name) => role !== "judge" || name !== "builtin") };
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
    items: [provider, ...(reachable ? modelRows(catena, fields, role, chosen) : [])],
  };
}

function modelRows(catena: Catena, fields: Fields, role: Role, chosen: ModelChoice): SettingDefinition[] {
  const { rows, choice, save } = providerRows(catena.settings, fields, role, chosen);
  const price = (name: string, key: "input_price" | "output_price"): SettingDefinition =>
    fields.bind(
      { name, desc: t.settings.priceHelp },
      { type: "text", key: `${role}.${key}`, validate: validate.amount },
      { get: () => String(choice()[key] ?? ""), set: (text: string) => save({ [key]: parseAmount(text) }) },
    );
  return [
    ...rows,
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
