// A command for each format of export.
import { DropdownComponent, TextComponent } from "obsidian";
import type { ExportRequest } from "../../pkg/catena";
import type { Catena } from "../catena";
import { saveExport } from "../host/exports";
import { t } from "../strings";
import { ask } from "../ui/dialogs";
import { checkbox, field, hint } from "../ui/elements";
import { fileLink } from "../ui/links";
import { notify } from "../ui/notices";
import type { Command } from "./command";

const BUDGETS = [2000, 8000, 32_000, 100_000];

/** A GitHub wiki is a git repository, so only the command line writes one. */
const FORMATS = ["site", "okf", "pack", "training", "graphml"] as const;

export const EXPORTS: Command[] = FORMATS.map((format) => ({
  id: `export-${format}`,
  name: t.exports.commands[format],
  icon: "share",
  async run(catena) {
    const request = await askFor(catena, format);
    if (!request) return;
    const hide = notify(catena, t.exports.working, 0);
    try {
      const script = format === "site" ? (await import("../core/site-script")).siteScript() : undefined;
      const { path, ...result } = await saveExport(catena, { ...request, script });
      const tell = (el: HTMLElement): void => {
        fileLink(catena.app, el.createDiv({ text: `${t.exports.done(result.pages)} ` }), path, { text: path });
        for (const note of result.notes.slice(0, 5)) el.createDiv({ text: note });
      };
      notify(catena, tell, 0);
    } finally {
      hide();
    }
  },
}));

async function askFor(catena: Catena, format: (typeof FORMATS)[number]): Promise<ExportRequest | undefined> {
  const request: ExportRequest = { format };
  const draw = (content: HTMLElement): void => {
    hint(content, t.exports.about[format]);
    if (format === "pack") {
      request.topic = catena.app.workspace.getActiveFile()?.basename ?? "";
      request.tokens = 8000;
      const topic = new TextComponent(field(content, t.exports.topic));
      topic.setValue(request.topic).onChange((text) => (request.topic = text));
      const budget = new DropdownComponent(field(content, t.exports.budget));
      for (const tokens of BUDGETS) budget.addOption(String(tokens), t.exports.tokens(tokens));
      budget.setValue(String(request.tokens)).onChange((tokens) => (request.tokens = Number(tokens)));
    }
    if (format === "training" || format === "graphml") return;
    const sources = checkbox(content, format === "pack" ? t.exports.withQuotes : t.exports.withSources);
    sources.onchange = () => void (request.sources = sources.checked);
  };
  const answer = await ask(catena, { title: t.exports.commands[format], draw, choices: { yes: t.exports.action } });
  return answer && request;
}
