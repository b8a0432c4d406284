import type { Usage } from "../../pkg/catena";
import type { Command } from "../command.mts";
import { count, table } from "../format.mts";

export const spend: Command = {
  summary: "Show what models were paid for: this month, in all and by model",
  async run({ call }) {
    const spent = await call("spend", {});
    const row = (label: string, { calls, input_tokens, output_tokens, cost }: Usage): string[] => [
      label,
      count(calls, "call"),
      `${count(input_tokens, "token")} in`,
      `${count(output_tokens, "token")} out`,
      cost?.toFixed(4) ?? "",
    ];
    const models = spent.models.map(({ model, usage }) => row(model, usage));
    const rows = [row("This month", spent.month), row("In all", spent.total), ...models];
    return { json: [spent], lines: spent.total.calls > 0 ? table(rows) : ["No model has been called yet."] };
  },
};
