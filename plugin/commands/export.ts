// The map, the report note and the exports. An export is one new file in the folder `exports`: a bundle is zipped, so
// that its copies of the pages capture no links and turn up in no search.
import type { Export, ExportRequest } from "../../pkg/catena";
import type { Catena } from "../catena";
import { assertInside, readIfPresent, toBuffer, writing } from "../host/bytes";
import { t } from "../strings";
import { ask } from "../ui/dialogs";
import { hint } from "../ui/elements";
import { fileLink, openFile } from "../ui/links";
import { notify } from "../ui/notices";
import { MAP, openView } from "../views/open";
import type { Command } from "./command";

const FOLDER = "exports";
const BUDGETS = [2000, 8000, 32_000, 100_000];

export const openMap: Command = {
  id: "open-map",
  name: t.map.open,
  icon: MAP.icon,
  run: (catena) => openView(catena.app, MAP),
};

export const writeGraphReport: Command = {
  id: "graph-report",
  name: t.map.report,
  icon: "file-chart-column",
  run: (catena) =>
    catena.jobs.run(t.map.report, async (job) => {
      const report = await job.call("graph_report", {});
      await openFile(catena.app, report.path);
      return report;
    }),
};

export const EXPORTS: Command[] = (["site", "okf", "pack", "training", "graphml"] as const).map((format) => ({
  id: `export-${format}`,
  name: t.exports.commands[format],
  icon: "share",
  async run(catena) {
    const request = await askFor(catena, format);
    if (!request) return;
    const hide = notify(catena, t.exports.working, 0);
    try {
      const script = format === "site" ? (await import("../core/site-script")).siteScript() : undefined;
      const result = await catena.core.call("export", { ...request, script });
      const path = await save(catena, format, result);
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

async function askFor(catena: Catena, format: ExportRequest["format"]): Promise<ExportRequest | undefined> {
  const request: ExportRequest = { format };
  const draw = (content: HTMLElement): void => {
    hint(content, t.exports.about[format]);
    if (format === "pack") {
      const topic = content
        .createEl("label", { text: t.exports.topic, cls: "catena-field" })
        .createEl("input", { type: "text" });
      topic.value = request.topic = catena.app.workspace.getActiveFile()?.basename ?? "";
      topic.oninput = () => void (request.topic = topic.value);
      const budget = content
        .createEl("label", { text: t.exports.budget, cls: "catena-field" })
        .createEl("select", "dropdown");
      for (const tokens of BUDGETS)
        budget.createEl("option", { text: t.exports.tokens(tokens), value: String(tokens) });
      budget.value = String((request.tokens = 8000));
      budget.onchange = () => void (request.tokens = Number(budget.value));
    }
    if (format === "training" || format === "graphml") return;
    const label = content.createEl("p").createEl("label");
    const sources = label.createEl("input", { type: "checkbox" });
    label.append(` ${format === "pack" ? t.exports.withQuotes : t.exports.withSources}`);
    sources.onchange = () => void (request.sources = sources.checked);
  };
  const answer = await ask(catena, { title: t.exports.commands[format], draw, choices: { yes: t.exports.action } });
  return answer && request;
}

/** Takes the first name that is free, so that nothing is ever overwritten. */
async function save(catena: Catena, format: ExportRequest["format"], result: Export): Promise<string> {
  const { vault } = catena.app;
  const archive = { okf: "Wiki bundle.zip", training: "Fine-tuning set.zip" }[format as string];
  const [{ path: name, text } = { path: "", text: "" }] = result.files;
  const bytes = archive ? await zipped(catena, result) : new TextEncoder().encode(text);
  const numbered = (number: number): string =>
    `${FOLDER}/${(archive ?? name).replace(/(?=\.\w+$)/, number > 1 ? ` ${number}` : "")}`;
  let number = 1;
  while (await vault.adapter.exists(numbered(number))) number++;
  const path = numbered(number);
  assertInside(path);
  await writing(path, async () => {
    if (!(await vault.adapter.exists(FOLDER))) await vault.createFolder(FOLDER);
    await vault.createBinary(path, toBuffer(bytes));
  });
  return path;
}

async function zipped({ app }: Catena, { files, copies }: Export): Promise<Uint8Array> {
  const { Zip, ZipDeflate } = await import("../core/zip");
  const chunks: BlobPart[] = [];
  const zip = new Zip((_, chunk) => void chunks.push(toBuffer(chunk)));
  let rested = performance.now();
  const add = async (path: string, bytes: Uint8Array | null): Promise<void> => {
    if (!bytes) return;
    const entry = new ZipDeflate(path);
    zip.add(entry);
    entry.push(bytes, true);
    // The window stays responsive through thousands of pages.
    if (performance.now() - rested > 30) rested = await sleep(0).then(() => performance.now());
  };
  for (const { path, text } of files) await add(path, new TextEncoder().encode(text));
  // Where the vault itself is a bundle, earlier exports lie inside it.
  const assets = copies.filter(({ from }) => !from.startsWith(`${FOLDER}/`));
  for (const { path, from } of assets) await add(path, await readIfPresent(app.vault.adapter, from));
  zip.end();
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}
