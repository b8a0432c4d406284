// One page of a PDF as the core wants it: its text, its form's values, and the lines and shapes that may mark its text.
import type * as PdfJs from "pdfjs-dist";
import type { PdfItem, PdfPage } from "../../pkg/catena";

export type PdfLibrary = Pick<typeof PdfJs, "getDocument" | "Util" | "OPS" | "AnnotationMode">;

/** What PDF.js says of a form's field or a note. */
interface Annotation {
  subtype: string;
  rect: number[];
  /** Eight numbers for each marked line. Older versions give four points instead. */
  quadPoints?: ArrayLike<number> | { x: number; y: number }[][] | null;
  hidden?: boolean;
  password?: boolean;
  checkBox?: boolean;
  radioButton?: boolean;
  exportValue?: string;
  buttonValue?: string;
  fieldValue?: string | string[] | null;
  options?: { exportValue: string; displayValue: string }[];
  contentsObj?: { str: string };
}

const RIGHT_TO_LEFT = /[\u0590-\u08ff]/;
/** In points. */
const THICKEST_RULE = 2;
const SMALLEST_SHAPE = 5;
const MOST_SHAPES = 2000;
const FIELD_SIZE = 10;

/** `fonts` numbers the document's fonts. */
export async function readPage(
  library: PdfLibrary,
  page: PdfJs.PDFPageProxy,
  fonts: Map<string, number>,
): Promise<PdfPage> {
  const { width, height, transform } = page.getViewport({ scale: 1 });
  // Versions of PDF.js normalise differently, and the core does it anyway.
  const content = await page.getTextContent({ disableNormalization: true, includeMarkedContent: true });
  const items: PdfItem[] = [];
  for (const item of content.items) {
    if (!("str" in item) || item.str.trim() === "") continue;
    const [a = 0, b = 0, c = 0, d = 0, x = 0, y = 0] = library.Util.transform(transform, item.transform) as number[];
    const [size, angle] = [Math.hypot(c, d), (Math.atan2(b, a) * 180) / Math.PI];
    const font = fonts.get(item.fontName) ?? fonts.size;
    fonts.set(item.fontName, font);
    items.push([
      wellFormed(item.str),
      rounded(x),
      rounded(y),
      rounded(item.width),
      rounded(size),
      rounded(angle),
      font,
    ]);
  }
  const drawn = items.length > 0 ? await readDrawing(library, page, transform) : noDrawing();
  let comments = 0;
  for (const annotation of (await page.getAnnotations()) as Annotation[]) {
    if (annotation.subtype === "StrikeOut") drawn.rules.push(...strikes(annotation, transform));
    const text = shownText(annotation);
    if (text) items.push(fieldItem(text, box(transform, annotation.rect)));
    else if (annotation.contentsObj?.str && !["Link", "Popup", "Widget"].includes(annotation.subtype)) comments++;
  }
  page.cleanup();
  const is_vertical = content.items.some((item) => "dir" in item && item.dir === "ttb");
  return { width: rounded(width), height: rounded(height), items, comments, is_vertical, ...drawn };
}

type Drawing = Required<Pick<PdfPage, "rules" | "shapes" | "glyphs">>;

const noDrawing = (): Drawing => ({ rules: [], shapes: [], glyphs: [] });

async function readDrawing(
  { OPS, Util, AnnotationMode }: PdfLibrary,
  page: PdfJs.PDFPageProxy,
  start: number[],
): Promise<Drawing> {
  const { fnArray, argsArray } = await page.getOperatorList({ annotationMode: AnnotationMode.DISABLE });
  const { rules, shapes, glyphs } = noDrawing();
  const saved: [number[], number][] = [];
  let [matrix, lineWidth] = [start, 1];
  for (const [index, operator] of fnArray.entries()) {
    const values = argsArray[index] as unknown[];
    if (operator === OPS.save || operator === OPS.paintFormXObjectBegin) saved.push([matrix, lineWidth]);
    if (operator === OPS.restore || operator === OPS.paintFormXObjectEnd)
      [matrix, lineWidth] = saved.pop() ?? [matrix, lineWidth];
    if (operator === OPS.setLineWidth) lineWidth = values[0] as number;
    if (operator === OPS.transform) matrix = Util.transform(matrix, values) as number[];
    if (operator === OPS.paintFormXObjectBegin && values[0]) matrix = Util.transform(matrix, values[0]) as number[];
    // Every version of PDF.js gives a path's bounds third.
    if (operator === OPS.constructPath && values[2]) {
      const [left, top, right, bottom] = box(matrix, values[2] as number[]);
      const [wide, high] = [right - left, bottom - top];
      // A bare line is as thick as its pen, which may be wide enough to make a band behind the text.
      const thickness = high || lineWidth * Math.hypot(matrix[2] ?? 0, matrix[3] ?? 0);
      if (thickness < THICKEST_RULE && wide > THICKEST_RULE) rules.push([left, right, (top + bottom) / 2]);
      if (Math.min(wide, high) > SMALLEST_SHAPE && shapes.length < MOST_SHAPES) shapes.push([left, top, right, bottom]);
    }
    if (operator === OPS.showText) {
      for (const glyph of values[0] as ({ unicode?: string } | null)[]) {
        if (glyph?.unicode && RIGHT_TO_LEFT.test(glyph.unicode)) glyphs.push(wellFormed(glyph.unicode));
      }
    }
  }
  return { rules, shapes, glyphs: glyphs.some((glyph) => glyph.length > 1) ? glyphs : [] };
}

/** The lines that a reviewer's strike draws. */
function strikes({ quadPoints, rect }: Annotation, transform: number[]): Drawing["rules"] {
  const given = Array.from<number | { x: number; y: number }[]>(quadPoints ?? []).flat();
  const numbers = given.flatMap((one) => (typeof one === "number" ? one : [one.x, one.y]));
  const lines: number[][] = [];
  for (let at = 0; at < numbers.length; at += 8) lines.push([0, 1, 6, 7].map((corner) => numbers[at + corner] ?? 0));
  return (lines.length > 0 ? lines : [rect]).map((corners) => {
    const [left, top, right, bottom] = box(transform, corners);
    return [left, right, (top + bottom) / 2];
  });
}

/** What a field, or text that was typed onto the page, shows. */
function shownText(annotation: Annotation): string {
  const { subtype, fieldValue, options } = annotation;
  if (annotation.hidden || annotation.password) return "";
  if (subtype === "FreeText") return annotation.contentsObj?.str ?? "";
  if (annotation.checkBox || annotation.radioButton) {
    return fieldValue && fieldValue === (annotation.exportValue ?? annotation.buttonValue) ? "☑" : "☐";
  }
  const shown = (value: string): string =>
    options?.find(({ exportValue }) => exportValue === value)?.displayValue ?? value;
  return subtype === "Widget" ? [fieldValue ?? []].flat().map(shown).join(", ") : "";
}

/** A field's text, on the first line of its box. */
function fieldItem(text: string, [left, top, right, bottom]: Box): PdfItem {
  const length = Math.min(right - left, 0.5 * FIELD_SIZE * text.length);
  const y = Math.min((top + bottom + 0.7 * FIELD_SIZE) / 2, top + 1.5 * FIELD_SIZE);
  return [wellFormed(text), left, rounded(y), rounded(length), FIELD_SIZE, 0, 0];
}

type Box = [left: number, top: number, right: number, bottom: number];

function box([a = 0, b = 0, c = 0, d = 0, e = 0, f = 0]: number[], [x0 = 0, y0 = 0, x1 = 0, y1 = 0]: number[]): Box {
  const xs = [a * x0 + c * y0 + e, a * x1 + c * y1 + e].map(rounded);
  const ys = [b * x0 + d * y0 + f, b * x1 + d * y1 + f].map(rounded);
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}

function rounded(value: number): number {
  return Number.isFinite(value) ? Math.round(value * 100) / 100 : 0;
}

/** Half a surrogate pair is no valid text for the core. */
export function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, "\ufffd");
}
