// The core's caches, lock and undo history: files in the plugin's folder, which only the adapter can reach.
import type { DataAdapter } from "obsidian";
import { assertInside, parentOf, readIfPresent, toBuffer, writing } from "./bytes";

export class StateFiles {
  constructor(
    private readonly adapter: DataAdapter,
    private readonly folder: string,
  ) {}

  async read(name: string): Promise<Uint8Array | null> {
    return readIfPresent(this.adapter, this.pathOf(name));
  }

  async write(name: string, bytes: Uint8Array | undefined): Promise<void> {
    const path = this.pathOf(name);
    await writing(path, async () => {
      if (!bytes) return this.remove(path);
      if (!(await this.adapter.exists(parentOf(path)))) await this.adapter.mkdir(parentOf(path));
      await this.adapter.writeBinary(path, toBuffer(bytes));
    });
  }

  async list(folder: string): Promise<string[]> {
    const path = folder === "" ? this.folder : this.pathOf(folder);
    if (!(await this.adapter.exists(path))) return [];
    return (await this.adapter.list(path)).files.map((file) => file.slice(file.lastIndexOf("/") + 1));
  }

  private async remove(path: string): Promise<void> {
    try {
      await this.adapter.remove(path);
    } catch (thrown) {
      if (await this.adapter.exists(path)) throw thrown;
    }
  }

  private pathOf(name: string): string {
    assertInside(name);
    return `${this.folder}/${name}`;
  }
}
