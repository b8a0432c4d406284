// How reading a source grows with its length. Each reading has a process of its own and an empty cache.
import { fileURLToPath } from "node:url";
import { pdfText, type PdfEngine } from "../../plugin/sources/pdf";
import { isolated, openCore, type Row } from "../suite.mts";
import { DOCUMENTS } from "./documents.mts";

const SHORT = 100;
const RUNS = 5;
const MOST = 12;

interface Cost {
  milliseconds: number;
  bytes: number;
  size: number;
}

export function run(): Promise<Row[]> {
  const rows = Object.keys(DOCUMENTS).flatMap((format) => {
    const [short, long] = [SHORT, 10 * SHORT].map((count) =>
      isolated<Cost>(new URL(import.meta.url), format, String(count)),
    ) as [Cost, Cost];
    const row = (measure: string, of: (cost: Cost) => number, unit: string): Row => ({
      measure: `${format}, ${(short.size / 1e6).toFixed(2)} to ${(long.size / 1e6).toFixed(2)} MB: ${measure}`,
      value: `${(of(long) / of(short)).toFixed(1)}× (${of(short).toFixed(1)} to ${of(long).toFixed(1)} ${unit})`,
      target: `at most ${MOST}×`,
      met: of(long) <= MOST * of(short),
    });
    return [row("time", (cost) => cost.milliseconds, "ms"), row("memory", (cost) => cost.bytes / 1e6, "MB")];
  });
  return Promise.resolve(rows);
}

/** The least processor time of several readings, and the wasm's whole memory after the first. */
async function measure(format: string, count: number): Promise<Cost> {
  const [path, bytes] = [`raw/a.${format}`, Buffer.from(DOCUMENTS[format]?.(count) ?? "")];
  const library = format === "pdf" ? await import("pdfjs-dist/legacy/build/pdf.mjs") : undefined;
  const engine = { library, options: {} } as unknown as PdfEngine;
  const core = await openCore(new Map([[path, { bytes, modified: 1 }]]), undefined, {
    readState: () => Promise.resolve(null),
    pdfText: (data, maxPages) => pdfText(engine, data, maxPages),
  });
  const cost = { milliseconds: Infinity, bytes: 0, size: bytes.length };
  for (let run = 0; run < RUNS; run++) {
    const before = process.cpuUsage();
    await core.call("passages", { path });
    const { user, system } = process.cpuUsage(before);
    cost.milliseconds = Math.min(cost.milliseconds, (user + system) / 1000);
    cost.bytes ||= core.wasmBytes();
  }
  return cost;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  // PDF.js may warn on stdout, which carries the result.
  console.log = () => undefined;
  process.stdout.write(JSON.stringify(await measure(process.argv[2] ?? "", Number(process.argv[3]))));
}
