// Bytes, text and paths, as the files of a vault need them.
import type { DataAdapter } from "obsidian";
import { CatenaError } from "../core/errors";
import { t } from "../strings";

/** The text of UTF-8 bytes with its byte order mark, or `undefined` for any other bytes. */
export function decode(bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

export function withoutBom(text: string): string {
  return text.startsWith("\uFEFF") ? text.slice(1) : text;
}

export function sameBytes(left: Uint8Array, right: Uint8Array): boolean {
  return left.length === right.length && left.every((byte, index) => byte === right[index]);
}

export function toBuffer(bytes: Uint8Array): ArrayBuffer {
  return bytes.slice().buffer;
}

export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

/** A dot-file, or a file in a dot-folder: only the adapter reaches it. */
export function isHidden(path: string): boolean {
  return /(^|\/)\./.test(path);
}

/** Obsidian's own `normalizePath` keeps `..`, and its adapter follows it. */
export function assertInside(path: string): void {
  if (path.split(/[/\\]/).some((part) => part === "" || part === "..")) {
    throw new CatenaError("usage", t.errors.outsideVault(path));
  }
}

const READ_ATTEMPTS = 3;

export async function readIfPresent(adapter: DataAdapter, path: string): Promise<Uint8Array | null> {
  for (let attempt = 1; ; attempt++) {
    try {
      return new Uint8Array(await adapter.readBinary(path));
    } catch (thrown) {
      if ((await adapter.stat(path))?.type !== "file") return null;
      // It may have appeared between the two looks, as the journal and the queue do beside a running job.
      if (attempt === READ_ATTEMPTS) throw new CatenaError("io", t.errors.cannotRead(path, reasonOf(thrown)));
    }
  }
}

/** Names the file in whatever the file system throws. */
export async function writing<T>(path: string, write: () => Promise<T>): Promise<T> {
  try {
    return await write();
  } catch (thrown) {
    throw thrown instanceof CatenaError ? thrown : new CatenaError("io", t.errors.cannotWrite(path, reasonOf(thrown)));
  }
}

function reasonOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}
