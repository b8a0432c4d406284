// Writes small PDF files: each page is a list of lines, each line its text, x and y from the bottom left.
export type PdfLine = [text: string, x: number, y: number];

export function pdf(pages: PdfLine[][], trailer = ""): Buffer {
  const content = (lines: PdfLine[]): string =>
    lines.map(([text, x, y]) => `BT/F 10 Tf ${x} ${y} Td(${text})Tj ET`).join("\n");
  return pdfOf(pages.map(content), { trailer });
}

interface Extras {
  /** Beside `F`, which is Helvetica. */
  fonts?: string;
  /** They are numbered from 3. */
  objects?: string[];
  page?: string;
  trailer?: string;
}

/** Each page is its drawing commands. */
export function pdfOf(
  pages: string[],
  { fonts = "", objects: extra = [], page = "", trailer = "" }: Extras = {},
): Buffer {
  const first = 4 + extra.length;
  const resources = `/Resources<</Font<</F ${first - 1} 0 R${fonts}>>>>`;
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, index) => `${first + 2 * index} 0 R`).join(" ")}]>>`,
    ...extra,
    "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ...pages.flatMap((content, index) => [
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]${resources}/Contents ${first + 1 + 2 * index} 0 R${page}>>`,
      `<</Length ${content.length}>>stream\n${content}\nendstream`,
    ]),
  ];
  let file = "%PDF-1.4\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const end = `trailer\n<</Size ${objects.length + 1}/Root 1 0 R${trailer}>>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(file + table + end, "latin1");
}

/** One that no password opens. */
export function lockedPdf(): Buffer {
  const key = `<${"ab".repeat(32)}>`;
  return pdf([[["Hidden.", 50, 700]]], `/ID[<ab><ab>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O${key}/U${key}>>`);
}
