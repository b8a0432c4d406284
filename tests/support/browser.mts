// Finds and starts the Chromium that the tests run in.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

/** The headless shell comes first, since it opens a page in half the time. */
const NAMES = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];
const FOLDERS = (process.env.PATH ?? "").split(delimiter);

const executablePath =
  process.env.CHROMIUM ?? NAMES.flatMap((name) => FOLDERS.map((folder) => join(folder, name))).find(existsSync);
const MISSING = "Chromium is not on the PATH, and CHROMIUM does not name it.";

/** For the `skip` option of a test. With CI set, the test runs and fails instead. */
export const skip = executablePath || process.env.CI ? false : MISSING;

/** A browser that can look up no host name. */
export async function launchBrowser(): Promise<Browser> {
  if (!executablePath) throw new Error(MISSING);
  const args = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  return chromium.launch({ executablePath, args });
}
