// Puts our section into a person's file, in that file's encoding. Every byte outside the marks stays as it was.
import { CatenaError } from "../plugin/core/errors";

export const [START, END] = ["<!-- catena-wiki:start -->", "<!-- catena-wiki:end -->"];

export function withSection(file: Buffer, section: string, path: string): Buffer {
  const isBigEndian = file[0] === 0xfe && file[1] === 0xff;
  const isWide = (isBigEndian || (file[0] === 0xff && file[1] === 0xfe)) && file.length % 2 === 0;
  const ordered = (bytes: Buffer): Buffer => (isWide && isBigEndian ? Buffer.from(bytes).swap16() : bytes);
  // Latin-1 maps each byte to itself, whatever the file's encoding really is.
  const encoding = isWide ? "utf16le" : "latin1";
  const text = ordered(file).toString(encoding);
  const lineEnd = /\r\n|\r|\n/.exec(text)?.[0] ?? "\n";
  const ours = (isWide ? section : Buffer.from(section).toString("latin1")).replaceAll("\n", lineEnd);

  // A mark counts only where it ends a line, so that a sentence can mention it.
  const offsets = (mark: string): number[] =>
    [...text.matchAll(new RegExp(`${mark}[ \t]*$`, "gm"))].map((m) => m.index);
  const [[start, ...moreStarts], [end, ...moreEnds]] = [offsets(START), offsets(END)];
  let result: string;
  if (start === undefined && end === undefined) {
    const gap = text === "" || text.endsWith(lineEnd + lineEnd) ? 0 : text.endsWith(lineEnd) ? 1 : 2;
    result = text + lineEnd.repeat(gap) + ours + lineEnd;
  } else if (start !== undefined && end !== undefined && start < end && moreStarts.length + moreEnds.length === 0) {
    result = text.slice(0, start) + ours + text.slice(end + END.length);
  } else {
    throw new CatenaError("usage", `${path} must hold ${START} and then ${END}, once each. Mend or remove the marks.`);
  }
  return ordered(Buffer.from(result, encoding));
}
