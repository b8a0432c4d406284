// Lists, reads and writes the vault for the core. A write happens only if the file still holds what the core expects.
import type { App, MarkdownView } from "obsidian";
import type { FileStat } from "../../pkg/catena";
import {
  assertInside,
  decode,
  isHidden,
  parentOf,
  readIfPresent,
  sameBytes,
  toBuffer,
  withoutBom,
  writing,
} from "./bytes";
import { asEdited, openNotes } from "./open-notes";

/** Obsidian hears of another program's writes through a file watcher. These bound the wait for it, in milliseconds. */
const WATCHER = { usual: 500, longest: 2000, poll: 50 };

/** Leaves `vault.process` without a write. */
class Changed extends Error {}

export class VaultFiles {
  /** The unsaved text of open notes at the last listing, and when it was first seen. */
  private unsaved = new Map<string, { text: string; modified: number }>();
  private listAfter = 0;
  /** Obsidian cannot tell a file's permissions, so they are known only once a write has met them. */
  private readonly denied = new Set<string>();

  constructor(private readonly app: App) {}

  /** Another program holds the lock, so Obsidian's list of files is about to be out of date. */
  expectOutsideChanges(): void {
    this.listAfter = Date.now() + WATCHER.usual;
  }

  /** An unsaved edit shows in a note's time and size, or the core would go on using what it read before. */
  async list(): Promise<FileStat[]> {
    if (this.listAfter > Date.now()) await sleep(this.listAfter - Date.now());
    const unsaved: typeof this.unsaved = new Map();
    for (const [path, view] of openNotes(this.app)) {
      const text = await this.unsavedText(path, view, await readIfPresent(this.app.vault.adapter, path));
      const known = this.unsaved.get(path);
      if (text !== undefined) unsaved.set(path, known?.text === text ? known : { text, modified: Date.now() });
    }
    this.unsaved = unsaved;
    return this.app.vault.getFiles().map(({ path, stat }) => {
      const edit = unsaved.get(path);
      if (!edit) return { path, modified: stat.mtime, size: stat.size };
      return { path, modified: edit.modified, size: new TextEncoder().encode(edit.text).length };
    });
  }

  async read(paths: string[]): Promise<(Uint8Array | null)[]> {
    const open = openNotes(this.app);
    return Promise.all(paths.map((path) => this.readOne(path, open.get(path))));
  }

  async write(path: string, expected: Uint8Array | undefined, bytes: Uint8Array | undefined): Promise<boolean> {
    assertInside(path);
    this.denied.delete(path);
    const change = async (): Promise<boolean> => {
      if (!expected) return bytes ? this.create(path, bytes) : !(await this.app.vault.adapter.exists(path));
      const view = openNotes(this.app).get(path);
      if (!bytes) return this.trash(path, expected, view);
      return view ? this.edit(path, expected, bytes, view) : this.replace(path, expected, bytes);
    };
    const written = await writing(path, () =>
      change().catch((thrown: unknown) => {
        if (/\b(EACCES|EPERM)\b|permission/i.test(String(thrown))) this.denied.add(path);
        throw thrown;
      }),
    );
    // The core will list the files again, and must then see what changed.
    if (!written && !isHidden(path)) await this.untilNoticed(path);
    return written;
  }

  isReadOnly(path: string): boolean {
    return this.denied.has(path);
  }

  private async readOne(path: string, view: MarkdownView | undefined): Promise<Uint8Array | null> {
    assertInside(path);
    const saved = await readIfPresent(this.app.vault.adapter, path);
    const text = view && (await this.unsavedText(path, view, saved));
    return text === undefined ? saved : new TextEncoder().encode(text);
  }

  /** An editor that differs from the disk may also be behind it, when another program has just written. */
  private async unsavedText(path: string, view: MarkdownView, saved: Uint8Array | null): Promise<string | undefined> {
    if (!saved || view.editor.getValue() === asEdited(saved) || !(await this.isNoticed(path))) return undefined;
    return view.file?.path === path ? view.editor.getValue() : undefined;
  }

  private async create(path: string, bytes: Uint8Array): Promise<boolean> {
    const { vault } = this.app;
    if (await vault.adapter.exists(path)) return false;
    await this.createFolder(parentOf(path));
    await (isHidden(path)
      ? vault.adapter.writeBinary(path, toBuffer(bytes))
      : vault.createBinary(path, toBuffer(bytes)));
    return true;
  }

  private async createFolder(path: string): Promise<void> {
    const { vault } = this.app;
    if (path === "" || (await vault.adapter.exists(path))) return;
    if (isHidden(path)) return vault.adapter.mkdir(path);
    await this.createFolder(parentOf(path));
    await vault.createFolder(path).catch(async (thrown: unknown) => {
      if (!(await vault.adapter.exists(path))) throw thrown;
    });
  }

  private async replace(path: string, expected: Uint8Array, bytes: Uint8Array): Promise<boolean> {
    const { vault } = this.app;
    const saved = await readIfPresent(vault.adapter, path);
    if (!saved || !sameBytes(saved, expected)) return false;
    const [before, after] = [decode(expected), decode(bytes)];
    if (before === undefined || after === undefined) {
      // Obsidian has no atomic change for what is not UTF-8 text.
      await vault.adapter.writeBinary(path, toBuffer(bytes));
      return true;
    }
    const swap = (current: string): string => {
      if (withoutBom(current) !== withoutBom(before)) throw new Changed();
      return after;
    };
    const file = vault.getFileByPath(path);
    try {
      await (file ? vault.process(file, swap) : vault.adapter.process(path, swap));
      return true;
    } catch (thrown) {
      if (thrown instanceof Changed) return false;
      throw thrown;
    }
  }

  private async edit(path: string, expected: Uint8Array, bytes: Uint8Array, view: MarkdownView): Promise<boolean> {
    const { replaceText } = await import("./replace-text");
    const current = await this.readOne(path, view);
    if (!current || asEdited(current) !== asEdited(expected)) return false;
    if (view.file?.path !== path) return this.replace(path, expected, bytes);
    // Nothing is awaited between this comparison and the change, so no keystroke can fall between them.
    if (view.editor.getValue() !== asEdited(expected)) return false;
    const text = asEdited(bytes);
    replaceText(view.editor, text);
    await view.save();
    // The editor has saved LF and no byte order mark. Give the file its own back, unless typing has gone on.
    const saved = new TextEncoder().encode(text);
    if (!sameBytes(saved, bytes) && view.editor.getValue() === text) await this.replace(path, saved, bytes);
    return true;
  }

  private async trash(path: string, expected: Uint8Array, view: MarkdownView | undefined): Promise<boolean> {
    const current = await this.readOne(path, view);
    if (!current || !sameBytes(current, expected)) return false;
    const file = this.app.vault.getFileByPath(path);
    await (file ? this.app.fileManager.trashFile(file) : this.app.vault.adapter.trashLocal(path));
    return true;
  }

  /** Whether Obsidian knows the file as it is on disk. */
  private async isNoticed(path: string): Promise<boolean> {
    const onDisk = await this.app.vault.adapter.stat(path);
    const known = this.app.vault.getFileByPath(path)?.stat;
    return onDisk?.mtime === known?.mtime && onDisk?.size === known?.size;
  }

  private async untilNoticed(path: string): Promise<boolean> {
    for (let waited = 0; waited < WATCHER.longest; waited += WATCHER.poll) {
      if (await this.isNoticed(path)) return true;
      await sleep(WATCHER.poll);
    }
    return false;
  }
}
