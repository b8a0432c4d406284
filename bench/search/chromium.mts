// Whether indexing 10,000 notes holds up the window: the built plugin in Chromium, under the stand-in for Obsidian.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import type { Row } from "../suite.mts";
import { seededVault } from "./data.mts";
import { ms } from "./speed.mts";

const NOTES = 10_000;
const STAND_IN = "../../tests/obsidian/index.mts";

interface StandIn {
  skip: string | false;
  PLUGIN_FOLDER: string;
  openObsidian: (test: { after(close: () => Promise<void>): void }) => Promise<{
    page: Page;
    vault: string;
    write(path: string, text: string): void;
    command(id: string): Promise<void>;
  }>;
}

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** When it began and how long it took, in microseconds. */
  ts: number;
  dur?: number;
  args?: { name?: string; chrome_mojo_event_info?: { data_num_bytes?: number } };
}

export async function run(): Promise<Row[]> {
  // By a variable, because the tests' code is not type-checked.
  const { skip, openObsidian, PLUGIN_FOLDER } = (await import(STAND_IN)) as StandIn;
  if (skip) {
    console.log(`Skipped: ${skip}`);
    return [];
  }
  let close = (): Promise<void> => Promise.resolve();
  try {
    const obsidian = await openObsidian({ after: (cleanUp) => (close = cleanUp) });
    const { page } = obsidian;
    page.setDefaultTimeout(300_000);
    // The app takes the notes in with the plugin off, so that the stand-in's own start is not counted as ours.
    await page.evaluate("standIn.disable()");
    const notes = [...seededVault(NOTES)];
    for (const [path, text] of notes) obsidian.write(path, text);
    await page.evaluate(`app.vault.adapter.change(${JSON.stringify(notes.map(([path]) => path))})`);
    await page.waitForFunction(`app.vault.getFiles().length === ${NOTES}`);
    await page.waitForTimeout(2000);

    const rows: Row[] = [];
    for (const measure of ["Indexing 10,000 notes, then a search", "The same from the cache"]) {
      const { ours, all } = await longestTasks(page, async () => {
        await page.evaluate("standIn.enable()");
        await obsidian.command("search");
        await page.locator(".prompt-input").pressSequentially("renka milsa");
        await page.locator(".suggestion-item .suggestion-highlight").first().waitFor();
      });
      await page.evaluate("standIn.disable()");
      if (!readdirSync(join(obsidian.vault, PLUGIN_FOLDER, "index")).includes("head.bin")) throw new Error("No cache.");
      const value = `longest main-thread task ${ms(ours)}; with the stand-in's disk ${ms(all)}`;
      rows.push({ measure, value, target: "50 ms", met: ours <= 50 });
    }
    return rows;
  } finally {
    await close();
  }
}

/**
 * By the clock. The stand-in's disk sends files as base64 in DevTools messages, which the app does not. `ours` leaves out
 * the tasks that take in a large one, such as main.js, and still counts the stand-in's other scripts.
 */
async function longestTasks(page: Page, work: () => Promise<void>): Promise<{ ours: number; all: number }> {
  const browser = page.context().browser();
  await browser?.startTracing(page, { categories: ["toplevel"] });
  await work();
  const { traceEvents: events } = JSON.parse(String(await browser?.stopTracing())) as { traceEvents: TraceEvent[] };
  const threadOf = ({ pid, tid }: TraceEvent): string => `${pid} ${tid}`;
  const main = new Set(events.filter(({ args }) => args?.name === "CrRendererMain").map(threadOf));
  const tasks = events.filter((event) => event.name.endsWith("RunTask") && main.has(threadOf(event)));
  if (tasks.length === 0) throw new Error("The trace holds no tasks.");
  const longest = (some: TraceEvent[]): number => some.reduce((most, { dur = 0 }) => Math.max(most, dur / 1000), 0);
  const isLarge = ({ args }: TraceEvent): boolean => (args?.chrome_mojo_event_info?.data_num_bytes ?? 0) > 1e6;
  const files = events.filter((event) => isLarge(event) && main.has(threadOf(event)));
  const isDisk = ({ ts, dur = 0 }: TraceEvent): boolean => files.some((file) => file.ts >= ts && file.ts <= ts + dur);
  return { ours: longest(tasks.filter((task) => !isDisk(task))), all: longest(tasks) };
}
