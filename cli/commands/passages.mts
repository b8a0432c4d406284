import type { Command } from "../command.mts";

export const passages: Command = {
  summary: "Show a source's passages and their places, as a compile would read them",
  operands: "PATH",
  async run({ call, operands: [path = ""], pathOf }) {
    const read = await call("passages", { path: pathOf(path) });
    const about = [read.title, read.author, read.published].filter(Boolean).join(" · ");
    const lines = read.passages.map(({ place, text }) => (place ? `[${place}] ${text}` : text));
    return { json: [read], lines: [about, ...read.notes, "", ...lines] };
  },
};
