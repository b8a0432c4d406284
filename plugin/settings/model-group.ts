// The settings of one model: the one that compiles, the one that answers, or the judge.
import type { SettingDefinition, SettingDefinitionGroup } from "obsidian";
import type { Effort, ModelChoice } from "../../pkg/catena";
import type { Catena } from "../catena";
import { Programs } from "../host/programs";
import { PROVIDERS, isProgram, isProvider, type Program } from "../model/providers";
import { t } from "../strings";
import { amountText, parseAmount, parseWhole, validate, type Fields } from "./fields";
import { renderConnectionTest, renderModelName } from "./model-picker";
import { renderProgramPath } from "./program-row";
import { providerOptions, providerRows, type Role as AnyRole } from "./provider-rows";
import { switchProvider } from "./switch-provider";

type Role = Exclude<AnyRole, "embedding">;

const WORDS = {
  model: { heading: t.settings.model, none: t.settings.noModel, help: t.settings.providerHelp },
  ask_model: { heading: t.ask.model, none: t.ask.sameModel, help: t.ask.modelHelp },
  judge: { heading: t.settings.judge, none: t.settings.noJudge, help: t.settings.judgeHelp },
};

export function modelGroup(catena: Catena, fields: Fields, role: Role, redraw: () => void): SettingDefinitionGroup {
  const { settings } = catena;
  const chosen = settings.current[role];
  // What another device has chosen is shown, even where it cannot run.
  const fits = (name: ModelChoice["provider"]): boolean =>
    isProgram(name) ? Programs.areAvailable || name === chosen?.provider : role !== "judge" || name !== "builtin";
  const options = { "": WORDS[role].none, ...providerOptions(fits) };
  const provider = fields.bind(
    { name: t.settings.provider, desc: WORDS[role].help },
    { type: "dropdown", key: `${role}.provider`, options },
    {
      get: () => settings.current[role]?.provider ?? "",
      async set(name: string) {
        await switchProvider(catena, role, isProvider(name) ? { provider: name } : null);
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
  const { provider } = chosen;
  const price = (name: string, key: "input_price" | "output_price"): SettingDefinition =>
    fields.bind(
      { name, desc: PROVIDERS[provider].listsPrices ? t.settings.listedPriceHelp : t.settings.priceHelp },
      { type: "text", key: `${role}.${key}`, validate: validate.amount },
      { get: () => amountText(choice()[key]), set: (text: string) => save({ [key]: parseAmount(text) }) },
    );
  const workspace = (): SettingDefinition =>
    fields.bind(
      { name: t.settings.workspace, desc: t.settings.workspaceHelp },
      { type: "text", key: `${role}.workspace` },
      { get: () => choice().workspace ?? "", set: (id: string) => save({ workspace: id.trim() || undefined }) },
    );
  const path = (program: Program): SettingDefinition => ({
    name: t.settings.programPath,
    desc: t.settings.programPathHelp,
    render: (setting) => renderProgramPath(catena, setting, program),
  });
  return [
    ...(isProgram(provider) ? [path(provider)] : rows),
    ...(provider === "anthropic" ? [workspace()] : []),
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
      { name: t.settings.effort, desc: t.settings.effortHelp },
      { type: "dropdown", key: `${role}.effort`, options: t.settings.efforts },
      { get: () => choice().effort ?? "low", set: (effort: Effort) => save({ effort }) },
    ),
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
