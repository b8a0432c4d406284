// Puts our section into a person's file, in that file's encoding. Every byte outside the marks stays as it was.
import { createHash } from "node:crypto";
import { CatenaError } from "../plugin/core/errors";

export const [START, END] = ["<!-- catena-wiki:start -->", "<!-- catena-wiki:end -->"];

/** Tells whether a person has changed the section. The first release wrote none. */
const HASH = /<!-- catena-wiki:hash (\w+) -->/;

export function withHash(section: string): string {
  return section.replace(END, `<!-- catena-wiki:hash ${hashOf(section)} -->\n${END}`);
}

/** Blind to what a formatter or an encoding changes: wrapping, bullets and signs beyond ASCII. */
function hashOf(section: string): string {
  const signs = section.replace(HASH, "").replace(/^[-*+] |[^!-~]/gm, "");
  return createHash("sha256").update(signs).digest("hex").slice(0, 8);
}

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
    const old = text.slice(start, end + END.length);
    if ((HASH.exec(old)?.[1] ?? hashOf(old)) !== hashOf(old)) {
      const step = "Move them outside the marks, delete the section, and run the command again.";
      throw new CatenaError("conflict", `The section in ${path} has your changes. ${step}`);
    }
    result = text.slice(0, start) + ours + text.slice(end + END.length);
  } else {
    throw new CatenaError("usage", `${path} must hold ${START} and then ${END}, once each. Mend or remove the marks.`);
  }
  return ordered(Buffer.from(result, encoding));
}
