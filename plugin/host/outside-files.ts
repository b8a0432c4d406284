// Reads a repository's checkout, which lies outside the vault, through Node.
import type { Host } from "../../pkg/catena";
import type { System } from "../model/programs/system";
import { tooLarge } from "../sources/web";

export function outsideFiles({ fs }: System): Pick<Host, "browse" | "load"> {
  const stat = (path: string) => fs.lstat(path).catch(() => undefined);
  return {
    async browse(folder) {
      if (!(await stat(folder))?.isDirectory()) return null;
      const entries = await fs.readdir(folder, { withFileTypes: true });
      const real = entries.filter((entry) => entry.isFile() || entry.isDirectory());
      return real.map((entry) => ({ name: entry.name, is_folder: entry.isDirectory() }));
    },
    async load(path, maxBytes) {
      const found = await stat(path);
      if (!found?.isFile()) return null;
      if (found.size > maxBytes) throw tooLarge(maxBytes);
      // A copy, since Node's own buffers cannot be handed to a worker.
      return new Uint8Array(await fs.readFile(path));
    },
  };
}
