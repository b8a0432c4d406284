import { picked } from "../host/sources";
import { compileBatch, hasModel } from "../jobs/compile";
import { t } from "../strings";
import { askSource } from "../ui/add-source";
import { askText } from "../ui/dialogs";
import { openFile } from "../ui/links";
import type { Command } from "./command";

export const addSource = {
  id: "add-source",
  name: t.add.command,
  icon: "download",
  async run(catena) {
    const wanted = await askSource(catena);
    if (!wanted) return;
    await catena.jobs.run(t.add.command, async (job) => {
      const paths = wanted.files.map((file, index) => {
        const path = `/picked/${index}/${file.name}`;
        picked.set(path, file);
        return path;
      });
      await catena.configure();
      const request = { inputs: [...wanted.addresses, ...paths], full: wanted.full, skip_labels: wanted.skipLabels };
      const report = await job.call("add", request).finally(() => picked.clear());
      const [first, second] = report.added;
      if (first?.endsWith(".md") && !second) await openFile(catena.app, first);
      const { duplicates } = report;
      const repeats = duplicates.length > 3 ? [t.add.duplicates(duplicates.length)] : duplicates.map(t.add.duplicate);
      const warnings = [...repeats, ...report.warnings];
      return {
        ...report,
        warnings,
        isAboutTheWeb: true,
        title: first ? t.add.added(report.added.length) : t.add.nothing,
      };
    });
  },
} satisfies Command;

export const compileCode = {
  id: "compile-code",
  name: t.add.codeCommand,
  icon: "folder-code",
  async run(catena) {
    if (!(await hasModel(catena))) return;
    const question = {
      title: t.add.codeCommand,
      label: t.add.codeLabel,
      help: t.add.codeHelp,
      action: t.add.codeAction,
    };
    const folder = (await askText(catena, question))?.replace(/^\/+|\/+$/g, "");
    if (folder) await compileBatch(catena, t.jobs.compile(folder), { code: [{ folder }] }, t.compile.nothingNew);
  },
} satisfies Command;
