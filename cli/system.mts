// Node's modules for running another program. They are loaded when one is first needed.
import type { System } from "../plugin/model/programs/system";

export async function nodeSystem(): Promise<System> {
  return {
    childProcess: await import("node:child_process"),
    fs: await import("node:fs/promises"),
    os: await import("node:os"),
    path: await import("node:path"),
    process,
  };
}
