import type { Hit } from "../../pkg/catena";

/** Where a hit is, for a terminal: `Tea.md:12`, `Tea.pdf#page=3` or `Tea.docx`. */
export function placeOf({ path, line, page }: Hit): string {
  return page ? `${path}#page=${page}` : line ? `${path}:${line}` : path;
}
