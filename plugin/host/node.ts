// Node's modules, which Obsidian lends on a desktop.
import { Platform } from "obsidian";
import type { System } from "../model/programs/system";
import type { NodeModules } from "../sources/web";

export function lentSystem(): System | undefined {
  const names = { childProcess: "child_process", fs: "fs/promises", os: "os", path: "path", process: "process" };
  return borrow<System>(names);
}

export function lentNetwork(): NodeModules | undefined {
  return borrow<NodeModules>({ dns: "dns", http: "http", https: "https", zlib: "zlib" });
}

function borrow<Modules>(names: Record<keyof Modules, string>): Modules | undefined {
  const { require: lent } = window as { require?: (name: string) => unknown };
  if (!Platform.isDesktopApp || !lent) return undefined;
  return Object.fromEntries(Object.entries<string>(names).map(([key, name]) => [key, lent(name)])) as Modules;
}
