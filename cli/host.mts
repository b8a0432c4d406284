// What the core asks of a host, answered under Node.
import { randomBytes } from "node:crypto";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import type { Host } from "../pkg/catena";
import { CatenaError } from "../plugin/core/errors";
import { mergesIn } from "../plugin/sources/merges";
import { isRunning } from "./disk.mts";
import { modelServices } from "./models.mts";
import { sourceServices } from "./sources.mts";
import { nodeSystem } from "./system.mts";
import type { VaultFolder } from "./vault.mts";

export interface HostOptions extends Partial<Pick<Host, "progress" | "review">> {
  signal?: AbortSignal;
  onRetry?: (message: string) => void;
  onText?: (delta: string) => void;
}

const HOLDER = `pid-${process.pid}-${randomBytes(4).toString("hex")}`;

export function nodeHost(vault: VaultFolder, { signal, onRetry, onText, progress, review }: HostOptions = {}): Host {
  // The files are read synchronously, which is several times faster for thousands of small notes.
  const promised =
    <Arguments extends unknown[], Result>(method: (...values: Arguments) => Result) =>
    (...values: Arguments): Promise<Result> =>
      new Promise((resolve) => resolve(method(...values)));
  return {
    ...sourceServices(vault.root, signal),
    ...modelServices({ signal, onRetry, onText }),
    list: promised(() => vault.list()),
    read: promised((paths) => paths.map((path) => vault.read(path))),
    write: promised((path, expected, bytes) => vault.write(path, expected, bytes)),
    merges: async (folder, known) => mergesIn(await nodeSystem(), vault.root, folder, known),
    isReadOnly: promised((path) => vault.isReadOnly(path)),
    exportPiece() {
      throw new CatenaError("usage", "An export needs a place to go. Use catena export.");
    },
    readState: promised((name) => vault.readState(name)),
    writeState: promised((name, bytes) => vault.writeState(name, bytes)),
    listState: promised((folder) => vault.listState(folder)),
    holder: () => HOLDER,
    isAlive: promised(isAlive),
    now() {
      const now = new Date();
      const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000);
      return { milliseconds: now.getTime(), date: local.toISOString().slice(0, 10) };
    },
    sleep: (milliseconds) => sleep(milliseconds),
    progress: progress ?? (() => undefined),
    async checkpoint() {
      // Signals are only heard between turns of the event loop.
      await nextTurn();
      if (signal?.aborted) throw new CatenaError("cancelled", "Cancelled.");
    },
    review: review ?? (() => Promise.reject(new CatenaError("usage", "This change waits for a review. Add --review."))),
  };
}

/** A holder of another shape, such as a phone's, cannot be checked from here, so it counts as alive. */
function isAlive(holder: string): boolean {
  const pid = Number(/^pid-([1-9]\d*)-/.exec(holder)?.[1]);
  if (!pid) return true;
  // Containers hand out the same numbers at every start.
  return pid === process.pid ? holder === HOLDER : isRunning(pid);
}
