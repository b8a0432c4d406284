// What models have cost.
import type { Spend, Usage } from "../../../pkg/catena";
import { t } from "../../strings";
import { disclosure, facts, hint } from "../../ui/elements";
import { redrawer } from "../../ui/redraw";
import { heading, type Section } from "./section";

export const spend: Section = (el, { core, jobs }, view) => {
  const draw = redrawer<Spend>(el, ({ total, month, models }) => {
    if (total.calls === 0) return;
    heading(el, t.home.spend);
    facts(el, [
      [t.home.thisMonth, spent(month)],
      [t.home.inAll, month.calls !== total.calls && spent(total)],
    ]);
    const details = disclosure(el, t.home.byModel);
    facts(
      details,
      models.map(({ model, usage }) => [model, spent(usage)]),
    );
    hint(details, t.home.spendHelp);
  });
  // It fails only where reading the status fails too, and that is shown.
  const load = (): void => void core.call("spend", {}).then(draw, () => undefined);
  // A job is followed by a new status, and a question is not.
  view.register(core.spent.on(() => jobs.current ?? load()));
  return { onStatus: load };
};

function spent({ input_tokens, output_tokens, cost }: Usage): string {
  return t.home.spent(input_tokens + output_tokens, cost ?? null);
}
