// Whether all of a file's text is accounted for: each word that Poppler or Pandoc finds should be in our reading, unless
// a note says that something was left out. CATENA_BENCH_VERBOSE=1 lists the words that are missing.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, extname, join } from "node:path";
import { dataSet, type Row } from "../suite.mts";
import { lacking, percent, reader, words, type Reading } from "./reading.mts";

/** A file that keeps less needs a note. The rest is running heads, contents and line-end hyphens. */
const KEPT = 0.95;
/** What Pandoc writes from real Markdown documents. */
const WRITTEN = ["docx", "pptx", "epub", "html", "ipynb", "rst", "org", "adoc"];

const output = (program: string, ...args: string[]): string =>
  execFileSync(program, args, { encoding: "utf8", maxBuffer: 1e8, stdio: ["ignore", "pipe", "ignore"] });

/** The text of Pandoc's own tree, which has no markup to be mistaken for words. */
function pandoc(file: string, ...options: string[]): string {
  const text = (node: unknown): string => {
    if (Array.isArray(node)) return node.map(text).join("");
    if (typeof node !== "object" || node === null) return "";
    const { t: kind, c: content } = node as { t: string; c: unknown };
    if (kind === "Str") return content as string;
    if (["Code", "CodeBlock", "Math"].includes(kind)) return ` ${(content as string[])[1]} `;
    return ["Emph", "Strong", "Span", "Link", "SmallCaps", "Underline"].includes(kind)
      ? text(content)
      : ` ${text(content)} `;
  };
  return text((JSON.parse(output("pandoc", file, "--to", "json", ...options)) as { blocks: unknown }).blocks);
}

function isInstalled(program: string): boolean {
  if (!spawnSync(program, ["-v"]).error) return true;
  console.log(`Skipped: ${program} is not installed.`);
  return false;
}

export async function run(): Promise<Row[]> {
  const [samples, documents] = [dataSet("formats"), dataSet("finetuning")];
  if (!samples || !documents) return [];
  const read = await reader();
  const filesIn = (folder: string, ending: string): string[] =>
    readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((name) => extname(name) === `.${ending}`)
      .map((name) => join(folder, name));
  const rows: Row[] = [];
  const measure = async (name: string, pairs: [file: string, text: string][]): Promise<void> => {
    const readings: [string, string, Reading][] = [];
    for (const [file, text] of pairs) readings.push([basename(file), text, await read(file)]);
    rows.push(row(name, readings));
  };

  if (isInstalled("pdftotext")) {
    await measure(
      "public pdf, against Poppler",
      filesIn(samples, "pdf").map((file) => [file, output("pdftotext", file, "-")]),
    );
  }
  if (!isInstalled("pandoc")) return rows;
  const readable = output("pandoc", "--list-input-formats").split("\n");
  for (const ending of ["docx", "epub", "pptx", "xlsx"].filter((ending) => readable.includes(ending))) {
    const pairs = filesIn(samples, ending).flatMap((file): [string, string][] => {
      try {
        return [[file, pandoc(file)]];
      } catch {
        console.log(`Skipped: Pandoc cannot read ${basename(file)}.`);
        return [];
      }
    });
    await measure(`public ${ending}, against Pandoc`, pairs);
  }
  const folder = mkdtempSync(join(tmpdir(), "catena-accounting-"));
  const from = ["--from", "gfm-raw_html+tex_math_dollars"];
  const originals = filesIn(documents, "md").map((file) => [file, pandoc(file, ...from)] as const);
  for (const ending of WRITTEN) {
    const pairs = originals.map(([original, text], index): [string, string] => {
      const file = join(folder, `${index}.${ending}`);
      // In the sandbox, it fetches no picture.
      output("pandoc", original, ...from, "--sandbox", "--standalone", "--output", file);
      return [file, text];
    });
    await measure(`${ending} written by Pandoc`, pairs);
  }
  rmSync(folder, { recursive: true });
  return rows;
}

function row(measure: string, readings: [name: string, text: string, reading: Reading][]): Row {
  let [all, lost, silent] = [0, 0, 0];
  for (const [name, text, { title, text: ours, notes }] of readings) {
    const wanted = words(text);
    const missing = lacking(wanted, words(`${title}\n${ours}`));
    const isShort = missing.length > (1 - KEPT) * wanted.length;
    [all, lost, silent] = [all + wanted.length, lost + missing.length, silent + Number(isShort && notes.length === 0)];
    if (process.env.CATENA_BENCH_VERBOSE && missing.length > 0.01 * wanted.length) {
      console.log(
        `${name}: ${missing.length} of ${wanted.length}, ${notes.length} notes: ${missing.slice(0, 40).join(" ")}`,
      );
    }
  }
  return {
    measure: `${measure}, ${readings.length} files`,
    value: `${percent(1 - lost / all)} of words kept; ${silent} under ${percent(KEPT)} without a note`,
    target: "none without a note",
    met: silent === 0,
  };
}
