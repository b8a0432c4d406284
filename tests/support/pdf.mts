// Writes small PDF files: each page is a list of lines, each line its text, x and y from the bottom left.
export type PdfLine = [text: string, x: number, y: number];

export function pdf(pages: PdfLine[][], trailer = ""): Buffer {
  const kids = pages.map((_, index) => `${4 + 2 * index} 0 R`).join(" ");
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    `<</Type/Pages/Count ${pages.length}/Kids[${kids}]>>`,
    "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ...pages.flatMap((lines, index) => {
      const content = lines.map(([text, x, y]) => `BT/F 10 Tf ${x} ${y} Td(${text})Tj ET`).join("\n");
      return [
        `<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>/Contents ${5 + 2 * index} 0 R>>`,
        `<</Length ${content.length}>>stream\n${content}\nendstream`,
      ];
    }),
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
