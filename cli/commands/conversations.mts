import { CatenaError } from "../../plugin/core/errors";
import { blockLines, citationLines } from "../answer-text.mts";
import type { Command } from "../command.mts";
import { count, table } from "../format.mts";

export const conversations: Command = {
  summary: "List the conversations with the wiki, show one, or delete it",
  operands: "[ID]",
  options: { delete: { help: "Delete the conversation" } },
  async run({ call, operands: [id], flags }) {
    if (id === undefined) {
      if (flags.has("delete"))
        throw new CatenaError("usage", 'Give the ID to delete. "catena conversations" lists them.');
      const all = await call("conversations", {});
      const rows = all.map(({ id, date, turns, title }) => [id, date, count(turns, "question"), title]);
      return { json: [{ conversations: all }], lines: rows.length > 0 ? table(rows) : ["There are no conversations."] };
    }
    if (flags.has("delete")) {
      await call("delete_conversation", { id });
      return { json: [{ deleted: id }], lines: [`Deleted the conversation ${id}.`] };
    }
    const conversation = await call("conversation", { id });
    const lines: string[] = [];
    for (const { question, answer, citations = [] } of conversation.turns) {
      const text = blockLines(await call("answer_nodes", { markdown: answer }));
      lines.push(`> ${question}`, "", ...text, ...citationLines(citations, true), "");
    }
    return { json: [conversation], lines };
  },
};
