// Names this plugin's core for the vault's lock, and tells whether another holder still runs.
import { Platform } from "obsidian";

export class Holders {
  private current = "";

  /** Names a new worker. The ones before it are dead from now on. */
  next(): string {
    const random = crypto.getRandomValues(new Uint32Array(1))[0]?.toString(36);
    this.current = `pid-${Platform.isDesktopApp ? window.process.pid : 0}-${random}`;
    return this.current;
  }

  isOurs(holder: string): boolean {
    return holder === this.current;
  }

  isAlive(holder: string): boolean {
    if (this.isOurs(holder)) return true;
    // On a phone nothing else can run in this vault.
    if (!Platform.isDesktopApp) return false;
    const pid = Number(/^pid-(\d+)-/.exec(holder)?.[1]);
    if (!pid || pid === window.process.pid) return false;
    try {
      // Signal 0 is never delivered: it only asks whether the process exists.
      window.process.kill(pid, 0);
      return true;
    } catch (thrown) {
      return (thrown as { code?: string }).code === "EPERM";
    }
  }
}
