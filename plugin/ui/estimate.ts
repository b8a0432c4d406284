// Asks before a batch, with what it is likely to cost.
import { TextComponent } from "obsidian";
import type { Estimate } from "../../pkg/catena";
import type { Catena } from "../catena";
import { providerLabel } from "../settings/provider-rows";
import { t } from "../strings";
import { ask } from "./dialogs";
import { disclosure, facts, field, hint, pagedList } from "./elements";

/** A longer list of sources starts folded. */
const UNFOLDED = 10;

export interface EstimateWords {
  title: string;
  /** What the listed files are. */
  list: string;
  /** Of the field in which a person may steer the model. */
  label: string;
  help: string;
  action: string;
}

/** Resolves to what the person typed, which may be empty, or to undefined if they decline. */
export async function confirmEstimate(
  catena: Catena,
  { sources, usage }: Estimate,
  own: EstimateWords,
): Promise<string | undefined> {
  let input: HTMLInputElement | undefined;
  const words = t.compile;
  const { model, max_tokens, max_cost } = catena.settings.current;
  const caps = [max_tokens && words.capTokens(max_tokens), max_cost && words.capMoney(max_cost)];
  const paid = usage.calls > 0 && model?.provider !== "builtin";
  const draw = (content: HTMLElement): void => {
    facts(content, [
      [words.model, model && [providerLabel(model.provider), model.name].filter(Boolean).join(", ")],
      [words.calls, paid && words.about(usage.calls)],
      [words.tokensIn, paid && words.about(usage.input_tokens)],
      [words.tokensOut, paid && words.about(usage.output_tokens)],
      [words.cost, paid && typeof usage.cost === "number" && words.aboutMoney(usage.cost)],
      [words.cap, paid && caps.filter(Boolean).join(", ")],
    ]);
    if (paid) {
      hint(content, words.estimateNote);
      input = new TextComponent(field(content, own.label)).inputEl;
      hint(content, own.help);
    }
    const list = disclosure(content, own.list);
    list.open = sources.length <= UNFOLDED;
    pagedList(list, sources, (row, path) => row.setText(path)).addClass("mod-compact");
  };
  const choice = await ask(catena, { title: own.title, draw, choices: { yes: own.action } });
  return choice && (input?.value.trim() ?? "");
}
