import type { Command } from "../command.mts";
import { count, table } from "../format.mts";
import { warnOnce } from "../terminal.mts";

export const links: Command = {
  summary: "List each note's links and the files they lead to",
  operands: "[PATH…]",
  options: { unresolved: { help: "Only the links that lead nowhere" } },
  async run({ call, operands, flags, pathOf }) {
    let notes = await call("links", { paths: operands.map(pathOf) });
    for (const { path, problems } of notes) problems.forEach((problem) => warnOnce(`${path}: ${problem}`));
    const all = notes.flatMap((note) => note.links);
    const unresolved = all.filter(({ target }) => target === null).length;
    const summary = `${count(all.length, "link")} in ${count(notes.length, "note")}, ${unresolved} unresolved.`;
    if (flags.has("unresolved")) {
      notes = notes
        .map((note) => ({ ...note, links: note.links.filter(({ target }) => target === null) }))
        .filter((note) => note.links.length > 0);
    }
    const lines = notes.flatMap(({ path, links }) => {
      const rows = links.map(({ line, original, target }) => [`${line}:`, `${original} → ${target ?? "(unresolved)"}`]);
      return rows.length > 0 ? [path, ...table(rows, "  ")] : [];
    });
    return { json: [notes], lines: [...lines, summary] };
  },
};
