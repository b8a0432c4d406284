// The few things that the specs do in the app. They read the results from the disk.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative, sep } from "node:path";
import { browser } from "@wdio/globals";
import { obsidianPage } from "wdio-obsidian-service";

const ID = "catena-wiki";

/** Starts the app on a new vault. With `builtin` already chosen, the plugin looks for no server and sends nothing. */
export async function openVault(files: Record<string, string>): Promise<void> {
  const vault = mkdtempSync(join(tmpdir(), "catena-app-"));
  const settings = { [`.obsidian/plugins/${ID}/data.json`]: JSON.stringify({ model: { provider: "builtin" } }) };
  for (const [path, text] of Object.entries({ ...files, ...settings })) {
    mkdirSync(dirname(join(vault, path)), { recursive: true });
    writeFileSync(join(vault, path), text);
  }
  // The service works on its own copy.
  await browser.reloadObsidian({ vault });
  rmSync(vault, { recursive: true });
}

export const vaultPath = (): string => obsidianPage.getVaultPath();

/** The text of every note on the disk, by path. */
export function notes(): Record<string, string> {
  const paths = readdirSync(vaultPath(), { recursive: true, withFileTypes: true })
    .map((entry) => relative(vaultPath(), join(entry.parentPath, entry.name)).replaceAll(sep, "/"))
    .filter((path) => path.endsWith(".md") && !path.startsWith("."));
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(vaultPath(), path), "utf8")]));
}

/** Takes the command's id without the plugin's. With a `note`, opens that first. */
export async function command(id: string, note?: string): Promise<void> {
  if (note) await obsidianPage.openFile(note);
  await browser.executeObsidianCommand(`${ID}:${id}`);
}

export async function click(selector: string, buttonText?: string): Promise<void> {
  const target = buttonText ? browser.$(selector).$(`button=${buttonText}`) : browser.$(selector);
  await target.waitForClickable();
  await target.click();
}

export async function fill(selector: string, text: string): Promise<void> {
  await browser.$(selector).waitForDisplayed();
  await browser.$(selector).setValue(text);
}

/** Waits until the element holds the text, also in a part that is folded away. */
export function shows(selector: string, text: string): Promise<void> {
  const holds = (css: string, words: string) => document.querySelector(css)?.textContent?.includes(words) ?? false;
  return until(`${selector} shows "${text}"`, () => browser.execute(holds, selector, text));
}

/** Waits until no operation runs or waits. */
export function idle(): Promise<void> {
  return until("the queue is empty", () =>
    browser.executeObsidian(({ plugins }) => {
      const { catena } = plugins.catenaWiki as unknown as { catena: { jobs: { queue: unknown[] } } };
      return catena.jobs.queue.length === 0;
    }),
  );
}

export async function until(what: string, condition: () => boolean | Promise<boolean>): Promise<void> {
  await browser.waitUntil(condition, { timeoutMsg: `Never true: ${what}.` });
}
