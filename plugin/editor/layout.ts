// Finds where a page's citations, their definitions and its trailer stand, so that they can be drawn at every keystroke
// without waiting for the core. What a citation says, and whether it still holds, is for the core to tell.

export interface Span {
  from: number;
  to: number;
}

export interface Marker extends Span {
  /** In lower case, as Obsidian compares labels. */
  label: string;
}

export interface PageLayout {
  /** The markers of citations. A person's own footnotes are left to Obsidian. */
  markers: Marker[];
  /** Each citation's number. All footnotes count, in the order of first use, as in Reading view. */
  numbers: Map<string, number>;
  /** Each run of citation lines, with how many it has. */
  definitions: (Span & { count: number })[];
  trailers: Span[];
}

/** A footnote marker, unless a backslash escapes it or inline code holds it. Only the last alternative captures. */
const MARKER = /\\.|(`+)(?:[^`].*?)?\1(?!`)|\[\^([^\]\s]+)\]/g;
const DEFINITION = /^\[\^([^\]\s]+)\]:/;
const CITATION = /^\[\^[^\]\s]+\]:\s*\[\[.+?\]\]:\s*["\u201c]/s;
const FENCE = /^[\s>]*(?:(?:[-*+]|\d+[.)])\s+)?(`{3,}(?!.*`)|~{3,})(.*)/;
const TRAILER = /^<!-- catena \d/;
/** A hash, and what it stands for. */
const TRAILER_LINE = /^[0-9a-z]{6} [a-z]+ /;

export const NO_LAYOUT: PageLayout = { markers: [], numbers: new Map(), definitions: [], trailers: [] };

/** False of nearly every note that is no page, and quick to tell. */
export function mayBePage(text: string): boolean {
  return text.includes("]: [[") || text.includes("<!-- catena ");
}

export function layoutOf(text: string): PageLayout {
  if (!mayBePage(text)) return NO_LAYOUT;
  const layout: PageLayout = { markers: [], numbers: new Map(), definitions: [], trailers: [] };
  const [used, defined, cited] = [[] as Marker[], new Set<string>(), new Set<string>()];

  for (const block of blocksOf(text)) {
    const source = text.slice(block.from, block.to);
    const label = DEFINITION.exec(source)?.[1]?.toLowerCase();
    if (TRAILER.test(source)) {
      layout.trailers.push(block);
    } else if (label === undefined) {
      used.push(...markersIn(source, block.from));
    } else {
      defined.add(label);
      if (!CITATION.test(source)) continue;
      cited.add(label);
      const run = layout.definitions[layout.definitions.length - 1];
      if (run && text.slice(run.to, block.from).trim() === "") [run.to, run.count] = [block.to, run.count + 1];
      else layout.definitions.push({ ...block, count: 1 });
    }
  }

  const inOrder = [...new Set(used.map(({ label }) => label))].filter((label) => defined.has(label));
  inOrder.forEach((label, index) => cited.has(label) && layout.numbers.set(label, index + 1));
  layout.markers = used.filter(({ label }) => cited.has(label));
  return layout;
}

export function markersIn(text: string, offset = 0): Marker[] {
  return [...text.matchAll(MARKER)].flatMap(({ 0: whole, 2: label, index }) =>
    label ? { from: offset + index, to: offset + index + whole.length, label: label.toLowerCase() } : [],
  );
}

/** Which of a page's lines, as a diff cuts them out, are the compiler's record. They may start inside it. */
export function trailerLines(lines: string[]): Span {
  const opening = lines.findIndex((line) => line.startsWith("<!-- catena"));
  const closing = lines.map((line) => line.endsWith("-->")).lastIndexOf(true);
  const to = closing >= Math.max(opening, 0) ? closing + 1 : lines.length;
  if (opening >= 0) return { from: opening, to };
  const isInside = lines.slice(0, to).every((line) => line === "-->" || TRAILER_LINE.test(line));
  return { from: 0, to: isInside && lines.length > 2 ? to : 0 };
}

/** Where the last sentence of `text` starts. An abbreviation may make it later, and nothing makes it earlier. */
export function lastSentenceStart(text: string): number {
  const breaks = text.trimEnd().matchAll(/[.!?]["\u201d)*_~]*\s+|[\u3002\uff01\uff1f](?=.*[\p{L}\p{N}])/gu);
  const last = [...breaks].pop();
  return last ? last.index + last[0].length : text.length - text.trimStart().length;
}

/** Each line outside fenced code. A definition takes its indented lines along, and a closed trailer is one block. */
function blocksOf(text: string): Span[] {
  const blocks: Span[] = [];
  let fence: string | undefined;
  let definition: Span | undefined;
  for (let from = 0; from < text.length;) {
    let to = endOfLine(text, from);
    const line = text.slice(from, to);
    const [, opening, info] = FENCE.exec(line) ?? [];
    if (fence) {
      if (opening?.startsWith(fence) && !info?.trim()) fence = undefined;
    } else if (definition && /^[ \t]+\S/.test(line)) {
      definition.to = to;
    } else if (opening) {
      [fence, definition] = [opening, undefined];
    } else {
      const close = TRAILER.test(line) ? text.indexOf("-->", from) : undefined;
      if (close !== undefined && close >= 0) to = close + "-->".length;
      const block = { from, to };
      // A trailer that has lost its end stays in view, to be mended.
      if (close !== -1) blocks.push(block);
      definition = DEFINITION.test(line) ? block : undefined;
    }
    from = to + 1;
  }
  return blocks;
}

function endOfLine(text: string, from: number): number {
  const end = text.indexOf("\n", from);
  return end < 0 ? text.length : end;
}
