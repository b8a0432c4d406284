// Finds an agent program's file. Nothing is run to find it.
import type { Program } from "../providers";
import type { System } from "./system";

export const COMMANDS: Record<Program, string> = { "claude-code": "claude", codex: "codex" };

export function pathFolders({ process, path }: System): string[] {
  // A relative entry would find a file in whichever folder is current, such as a vault that someone else made.
  return (process.env.PATH ?? "").split(path.delimiter).filter((folder) => path.isAbsolute(folder));
}

/** Where installers put these programs, and Node. A desktop app's own PATH has few of them. */
export async function usualFolders({ fs, os, path, process }: System): Promise<string[]> {
  const home = (...names: string[]): string => path.join(os.homedir(), ...names);
  if (process.platform === "win32") return [home(".local", "bin"), home("AppData", "Roaming", "npm")];
  const versions = await fs.readdir(home(".nvm/versions/node")).catch(() => []);
  versions.sort((one, other) => other.localeCompare(one, "en", { numeric: true }));
  return [
    ...[".local/bin", ".claude/local", ".npm-global/bin", ".bun/bin", ".volta/bin"].map((folder) => home(folder)),
    ...versions.map((version) => home(".nvm/versions/node", version, "bin")),
    "/opt/homebrew/bin",
    "/usr/local/bin",
  ];
}

export async function findProgram(system: System, program: Program, folders: string[]): Promise<string | undefined> {
  const { fs, path } = system;
  for (const folder of folders) {
    for (const name of fileNames(system, program)) {
      const file = path.join(folder, name);
      const stat = await fs.stat(file).catch(() => undefined);
      if (stat?.isFile()) return file;
    }
  }
  return undefined;
}

/** On Windows npm installs a `.cmd` file, which only a shell can run, so the program behind it is taken. */
function fileNames({ process }: System, program: Program): string[] {
  const command = COMMANDS[program];
  if (process.platform !== "win32") return [command];
  const target = `${process.arch === "arm64" ? "aarch64" : "x86_64"}-pc-windows-msvc`;
  const behindNpm = {
    "claude-code": "@anthropic-ai/claude-code/bin/claude.exe",
    codex: `@openai/codex/node_modules/@openai/codex-win32-${process.arch}/vendor/${target}/bin/codex.exe`,
  };
  return [`${command}.exe`, `node_modules/${behindNpm[program]}`];
}
