// Seeded documents of any length in each format. A unit is a section: a heading and twenty sentences.
import { zipSync } from "fflate";
import { pdf, type PdfLine } from "../../tests/support/pdf.mts";

const WORDS = "bridge river salmon toll winter cable span audit ferry road pier steel north county budget".split(" ");

function sections(count: number): string[][] {
  let seed = 1;
  const word = (): string => WORDS[(seed = (seed * 48271) % 2147483647) % WORDS.length] ?? "";
  const sentence = (): string => `The ${Array.from({ length: 6 }, word).join(" ")} cost ${seed % 1000}.`;
  return Array.from({ length: count }, () => Array.from({ length: 20 }, sentence));
}

const zip = (files: Record<string, string>): Uint8Array =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)])));
const each = (count: number, write: (lines: string[], index: number) => string): string =>
  sections(count).map(write).join("");
const html = (lines: string[], index: number): string =>
  `<h2>Part ${index}</h2>${lines.map((line) => `<p>${line}</p>`).join("")}`;
const time = (second: number): string => new Date(second * 1000).toISOString().slice(11, 23);

export const DOCUMENTS: Record<string, (count: number) => string | Uint8Array> = {
  md: (count) => each(count, (lines, index) => `## Part ${index}\n\n${lines.join(" ")}\n\n`),
  pdf: (count) =>
    pdf(
      sections(count).map((lines) =>
        lines.map((line, at): PdfLine => [line, at < 10 ? 30 : 320, 600 - 12 * (at % 10)]),
      ),
    ),
  html: (count) => `<nav><a href="/">Home</a></nav><article>${each(count, html)}</article>`,
  docx(count) {
    const body = each(count, (lines) => lines.map((line) => `<w:p><w:r><w:t>${line}</w:t></w:r></w:p>`).join(""));
    return zip({ "word/document.xml": `<w:document><w:body>${body}</w:body></w:document>` });
  },
  epub: (count) =>
    zip({
      "META-INF/container.xml": '<rootfile full-path="book.opf"/>',
      "book.opf": each(count, (_, index) => `<item id="c${index}" href="${index}.xhtml"/><itemref idref="c${index}"/>`),
      ...Object.fromEntries(sections(count).map((lines, index) => [`${index}.xhtml`, html(lines, index)])),
    }),
  vtt: (count) =>
    `WEBVTT\n\n${sections(count)
      .flat()
      .map((line, at) => `${time(at)} --> ${time(at + 1)}\n<v Ann>${line}\n\n`)
      .join("")}`,
  csv: (count) =>
    `Remark;Toll\n${sections(count)
      .flat()
      .map((line, at) => `${line};${at},5\n`)
      .join("")}`,
  json: (count) =>
    JSON.stringify(
      sections(count)
        .flat()
        .map((remark, toll) => ({ remark, toll })),
    ),
  mbox: (count) =>
    each(
      count,
      (lines, index) =>
        `From a Mon Jun 01 04:28:28 2009\nFrom: Ann\nSubject: Part ${index}\n\n${lines.join("\n")}\n\n> Quoted.\n\n`,
    ),
};
