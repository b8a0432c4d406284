// Holds an export's files in one temporary file, so that none is in memory and none is written before all are made.
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { attempt } from "./disk.mts";

const PIECE_BYTES = 1 << 20;

export class Spool {
  private readonly folder = attempt(`write ${tmpdir()}`, () => fs.mkdtempSync(join(tmpdir(), "catena-export-")));
  private readonly descriptor = fs.openSync(join(this.folder, "files"), "w+");
  private readonly ranges = new Map<string, { start: number; end: number }>();
  private length = 0;

  /** The pieces of one file follow each other. */
  add(path: string, bytes: Uint8Array): void {
    attempt(`write ${this.folder}`, () => fs.writeFileSync(this.descriptor, bytes));
    this.ranges.set(path, { start: this.ranges.get(path)?.start ?? this.length, end: this.length + bytes.length });
    this.length += bytes.length;
  }

  paths(): string[] {
    return [...this.ranges.keys()];
  }

  *pieces(path: string): Generator<Uint8Array> {
    const { start, end } = this.ranges.get(path) ?? { start: 0, end: 0 };
    for (let at = start; at < end; at += PIECE_BYTES) {
      const piece = Buffer.alloc(Math.min(PIECE_BYTES, end - at));
      fs.readSync(this.descriptor, piece, 0, piece.length, at);
      yield piece;
    }
  }

  close(): void {
    fs.closeSync(this.descriptor);
    fs.rmSync(this.folder, { recursive: true, force: true });
  }
}
