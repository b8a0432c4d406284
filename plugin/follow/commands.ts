// The commands that follow sources.
import { TextComponent } from "obsidian";
import type { Followed, RefreshOptions, RefreshReport } from "../../pkg/catena";
import type { Catena } from "../catena";
import type { Command } from "../commands/command";
import { lentSystem } from "../host/node";
import type { Report } from "../jobs/jobs";
import { t } from "../strings";
import { ask } from "../ui/dialogs";
import { checkbox, field, hint } from "../ui/elements";
import { notify } from "../ui/notices";
import { pick } from "../ui/picker";

export const followSource = {
  id: "follow",
  name: t.follow.command,
  icon: "rss",
  async run(catena) {
    let read = () => ({ address: "", full: false });
    const draw = (content: HTMLElement): void => {
      const input = new TextComponent(field(content, t.follow.address)).inputEl;
      hint(content, t.follow.addressHelp);
      const full = checkbox(content, t.add.full);
      // The dialog gives its button the focus as it opens.
      window.setTimeout(() => input.focus());
      read = () => ({ address: input.value.trim(), full: full.checked });
    };
    const isWanted = await ask(catena, { title: t.follow.command, draw, choices: { follow: t.follow.action } });
    const { address, full } = read();
    if (!isWanted || !address) return;
    await catena.jobs.run(t.follow.command, async (job) => {
      const report = await job.call("follow", { addresses: [address], full, options: options() });
      return summaryOf(report, report.error ? t.follow.command : t.follow.following(address));
    });
  },
} satisfies Command;

export const refreshFollowed = {
  id: "refresh",
  name: t.follow.refreshCommand,
  icon: "refresh-cw",
  async run(catena) {
    if ((await listed(catena)).length === 0) return;
    await catena.jobs.run(t.follow.refreshCommand, async (job) => {
      const report = await job.call("refresh", { options: options() });
      const { added, updated, removed, error } = report;
      const changed = updated.length + removed.length;
      if (added.length + changed > 0) return summaryOf(report, t.follow.saved(added.length, changed));
      return summaryOf(report, error ? t.follow.refreshCommand : t.follow.nothingNew);
    });
  },
} satisfies Command;

export const unfollowSource = {
  id: "unfollow",
  name: t.follow.unfollowCommand,
  icon: "circle-slash",
  async run(catena) {
    const entries = await listed(catena);
    if (entries.length === 0) return;
    const byText = new Map(entries.map((entry) => [`${entry.title} ${entry.address}`, entry]));
    const chosen = await pick(catena, t.follow.pick, [...byText.keys()], (text, el) => {
      const { title, address } = byText.get(text) as Followed;
      el.createDiv({ text: title || address });
      if (title) el.createDiv({ text: address, cls: "suggestion-note" });
    });
    const entry = byText.get(chosen ?? "");
    if (entry) await unfollow(catena, entry);
  },
} satisfies Command;

export async function unfollow({ jobs }: Catena, { address, title }: Followed): Promise<void> {
  await jobs.run(t.follow.unfollowCommand, async (job) => ({
    ...(await job.call("unfollow", { names: [address] })),
    title: t.follow.unfollowed(title || address),
  }));
}

/** Says so if there is nothing. */
async function listed(catena: Catena): Promise<Followed[]> {
  const { entries } = await catena.core.call("following", {});
  if (entries.length === 0) notify(catena, t.follow.none);
  return entries;
}

function options(): RefreshOptions {
  return { unavailable: lentSystem() ? ["mail"] : ["mail", "repository"] };
}

function summaryOf({ files, warnings, error }: RefreshReport, title: string): Report {
  return { files, warnings, error, title, isAboutTheWeb: true };
}
