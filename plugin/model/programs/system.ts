// What running an agent program, or git, needs of the machine.

/** Node's modules, which the command line imports and Obsidian lends on a desktop. */
export interface System {
  childProcess: Pick<typeof import("node:child_process"), "execFile" | "spawn">;
  fs: typeof import("node:fs/promises");
  os: Pick<typeof import("node:os"), "tmpdir" | "homedir">;
  path: typeof import("node:path");
  process: Pick<typeof import("node:process"), "env" | "platform" | "arch" | "kill">;
}
