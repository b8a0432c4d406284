import { t } from "../strings";
import { openFile } from "../ui/links";
import { MAP, openView } from "../views/open";
import type { Command } from "./command";

export const openMap = {
  id: "open-map",
  name: t.map.open,
  icon: MAP.icon,
  run: (catena) => openView(catena.app, MAP),
} satisfies Command;

export const writeGraphReport = {
  id: "graph-report",
  name: t.map.report,
  icon: "file-chart-column",
  run: (catena) =>
    catena.jobs.run(t.map.report, async (job) => {
      const report = await job.call("graph_report", {});
      await openFile(catena.app, report.path);
      return report;
    }),
} satisfies Command;
