// Asks before a batch, with what it is likely to cost.
import type { Estimate } from "../../pkg/catena";
import type { Catena } from "../catena";
import { providerLabel } from "../settings/provider-rows";
import { t } from "../strings";
import { ask } from "./dialogs";
import { disclosure, facts, hint, pagedList } from "./elements";

/** A longer list of sources starts folded. */
const UNFOLDED = 10;

export async function confirmEstimate(catena: Catena, { sources, usage }: Estimate): Promise<boolean> {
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
    if (paid) hint(content, words.estimateNote);
    const list = disclosure(content, t.home.sources);
    list.open = sources.length <= UNFOLDED;
    pagedList(list, sources, (row, path) => row.setText(path)).addClass("mod-compact");
  };
  return (
    (await ask(catena, { title: words.estimateTitle(sources.length), draw, choices: { yes: words.start } })) === "yes"
  );
}
