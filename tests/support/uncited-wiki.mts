// Another tool's wiki, and a scripted model that cites it: for the commands that change one page.
import { scriptedModel } from "./scripted-model.mts";

export const [TEA, KETTLE] = ["wiki/concepts/tea.md", "wiki/concepts/kettle.md"];

export const UNCITED = {
  "raw/paper.md": "Green tea is steeped at 80 degrees. Oolong is half oxidised. Oolong comes from Fujian.\n",
  "wiki/index.md": "# Index\n- [[concepts/tea]]\n- [[concepts/kettle]]\n",
  [TEA]:
    "---\ntype: concept\nsources: [paper.md]\n---\nGreen tea is steeped at 80 degrees.\n\n## Cups\n\nWarm them at the [[kettle]].\n",
  [KETTLE]: "---\ntype: concept\n---\nIt heats water for [[tea]] and [[Oolong]].\n",
};

export const citing = scriptedModel([]);
