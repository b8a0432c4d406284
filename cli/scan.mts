// Draws a scanned page without a canvas, which Node lacks: its pictures, each in its place, as one grey PNG.
import * as zlib from "node:zlib";
import type * as PdfJs from "pdfjs-dist";

/** As PDF.js decodes it. Without a `kind` it is a stencil, whose `data` may name another object. */
interface Picture {
  width: number;
  height: number;
  kind?: number;
  data: Uint8Array | string;
}

interface Sheet {
  width: number;
  height: number;
  greys: Uint8Array;
}

export async function drawScan(
  library: typeof PdfJs,
  page: PdfJs.PDFPageProxy,
  pixels: number,
): Promise<Uint8Array | null> {
  const { OPS, Util } = library;
  const size = page.getViewport({ scale: 1 });
  const viewport = page.getViewport({ scale: pixels / Math.max(size.width, size.height) });
  const [width, height] = [Math.ceil(viewport.width), Math.ceil(viewport.height)];
  const sheet = { width, height, greys: new Uint8Array(width * height).fill(255) };
  const fetched = async (given: Picture | string): Promise<Picture | null> => {
    const name = typeof given === "string" ? given : given.data;
    if (typeof name !== "string") return given as Picture;
    return new Promise((resolve) => void (name.startsWith("g_") ? page.commonObjs : page.objs).get(name, resolve));
  };

  const { fnArray, argsArray } = await page.getOperatorList();
  const saved: number[][] = [];
  let matrix = viewport.transform;
  for (const [index, operator] of fnArray.entries()) {
    const values = argsArray[index] as unknown[];
    if (operator === OPS.save || operator === OPS.paintFormXObjectBegin) saved.push(matrix);
    if (operator === OPS.restore || operator === OPS.paintFormXObjectEnd) matrix = saved.pop() ?? matrix;
    if (operator === OPS.transform) matrix = Util.transform(matrix, values) as number[];
    if (operator === OPS.paintFormXObjectBegin && values[0]) matrix = Util.transform(matrix, values[0]) as number[];
    if ([OPS.paintImageXObject, OPS.paintInlineImageXObject, OPS.paintImageMaskXObject].includes(operator)) {
      const picture = await fetched(values[0] as Picture | string);
      if (picture) paint(sheet, picture, matrix);
    }
  }
  if (sheet.greys.some((grey) => grey !== 255)) return png(sheet);
  // A rule or a page number leaves a page blank. More is a drawing, or text in a font that cannot be read.
  const marks = fnArray.filter((operator) => operator === OPS.constructPath || operator === OPS.showText);
  return marks.length > 5 ? new Uint8Array() : null;
}

/** `matrix` takes the unit square, in which a picture's first row is at the top, onto the sheet. */
function paint(sheet: Sheet, picture: Picture, [a = 0, b = 0, c = 0, d = 0, e = 0, f = 0]: number[]): void {
  const span = (start: number, one: number, other: number, size: number): [number, number] => [
    Math.max(0, Math.floor(start + Math.min(one, 0) + Math.min(other, 0))),
    Math.min(size, Math.ceil(start + Math.max(one, 0) + Math.max(other, 0))),
  ];
  const [[left, right], [top, bottom]] = [span(e, a, c, sheet.width), span(f, b, d, sheet.height)];
  const area = a * d - b * c;
  const greyAt = sampler(picture);
  for (let y = top; y < bottom; y++) {
    for (let x = left; x < right; x++) {
      const under = sheet.greys[y * sheet.width + x] ?? 255;
      let sum = 0;
      // Nine samples a pixel keep thin strokes when a scan is scaled down.
      for (let sample = 0; sample < 9; sample++) {
        const dx = x + ((sample % 3) + 0.5) / 3 - e;
        const dy = y + (Math.floor(sample / 3) + 0.5) / 3 - f;
        const u = (d * dx - c * dy) / area;
        const v = 1 - (a * dy - b * dx) / area;
        const inside = u >= 0 && u < 1 && v >= 0 && v < 1;
        sum += inside ? greyAt(Math.floor(u * picture.width), Math.floor(v * picture.height), under) : under;
      }
      sheet.greys[y * sheet.width + x] = Math.round(sum / 9);
    }
  }
}

/** Kind 1 has a bit a pixel, 2 is RGB and 3 is RGBA. */
function sampler({ width, kind, data }: Picture): (x: number, y: number, under: number) => number {
  const byte = (at: number): number => (data as Uint8Array)[at] ?? 0;
  if (kind !== 2 && kind !== 3) {
    return (x, y, under) => (byte(y * ((width + 7) >> 3) + (x >> 3)) & (128 >> (x & 7)) ? (kind ? 255 : under) : 0);
  }
  return (x, y, under) => {
    const at = (y * width + x) * (kind + 1);
    const opacity = kind === 3 ? byte(at + 3) / 255 : 1;
    return (0.3 * byte(at) + 0.59 * byte(at + 1) + 0.11 * byte(at + 2)) * opacity + under * (1 - opacity);
  };
}

function png({ width, height, greys }: Sheet): Uint8Array {
  const word = (value: number): Buffer => Buffer.from([value >>> 24, value >>> 16, value >>> 8, value]);
  const chunk = (name: string, data: Uint8Array): Buffer => {
    const named = Buffer.concat([Buffer.from(name), data]);
    // Early versions of Node 20 have no `crc32`, but gzip ends with the same checksum, in the other byte order.
    const checksum = zlib.gzipSync(named, { level: 0 }).subarray(-8, -4).reverse();
    return Buffer.concat([word(data.length), named, checksum]);
  };
  // Each row starts with the number of its filter, which is none.
  const rows = new Uint8Array((width + 1) * height);
  for (let y = 0; y < height; y++) rows.set(greys.subarray(y * width, (y + 1) * width), y * (width + 1) + 1);
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IHDR", Buffer.concat([word(width), word(height), Buffer.from([8, 0, 0, 0, 0])])),
    chunk("IDAT", zlib.deflateSync(rows)),
    chunk("IEND", new Uint8Array()),
  ]);
}
