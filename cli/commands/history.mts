import type { Command } from "../command.mts";
import { count, table } from "../format.mts";

export const history: Command = {
  summary: "List the operations that can be undone",
  async run({ call }) {
    const entries = await call("history", {});
    const rows = entries.map(({ id, time, title, files, undone }) => [
      id,
      // Swedish writes dates as ISO 8601 does, in local time.
      new Date(time).toLocaleString("sv-SE", { dateStyle: "short", timeStyle: "short" }),
      count(files.length, "file"),
      undone ? `${title} (undone)` : title,
    ]);
    return { json: [entries], lines: rows.length > 0 ? table(rows) : ["There is no history yet."] };
  },
};
