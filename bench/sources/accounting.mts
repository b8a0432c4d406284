// Whether all of a file's text is accounted for: each word that Poppler, Pandoc or Chromium finds should be in our
// reading, unless a note says that text was left out. CATENA_BENCH_VERBOSE=1 lists the words that are missing.
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, extname, join } from "node:path";
import { launchBrowser, skip as withoutBrowser } from "../../tests/support/browser.mts";
import { dataSet, type Row } from "../suite.mts";
import { isInstalled, officeStrings, output, pandoc, poppler, shownText } from "./extractors.mts";
import { lacking, percent, reader, words, type Reading } from "./reading.mts";

/** A file that keeps less needs a note. The rest is running heads, contents and line-end hyphens. */
const KEPT = 0.95;
/** What Pandoc writes from real Markdown documents. */
const WRITTEN = ["docx", "pptx", "epub", "html", "ipynb", "rst", "org", "adoc"];
const FROM_MARKDOWN = ["--from", "gfm-raw_html+tex_math_dollars"];

type Extractor = (file: string) => string | Promise<string>;
type Measure = (name: string, files: string[], extract: Extractor) => Promise<void>;

export async function run(): Promise<Row[]> {
  const [samples, documents] = [dataSet("formats"), dataSet("finetuning")];
  if (!samples || !documents || !["pdftotext", "pandoc"].every(isInstalled)) return [];
  const read = await reader();
  const rows: Row[] = [];
  const measure: Measure = async (name, files, extract) => {
    const readings: [string, string, Reading][] = [];
    for (const file of files) {
      try {
        readings.push([basename(file), await extract(file), await read(file)]);
      } catch {
        console.log(`Skipped: the other program cannot read ${basename(file)}.`);
      }
    }
    rows.push(row(name, readings));
  };

  await measure("public pdf, against Poppler", filesIn(samples, "pdf"), poppler);
  for (const ending of ["docx", "epub"]) {
    await measure(`public ${ending}, against Pandoc`, filesIn(samples, ending), pandoc);
  }
  for (const ending of ["pptx", "xlsx", "ods"]) {
    await measure(`public ${ending}, against its XML's strings`, filesIn(samples, ending), officeStrings);
  }

  const folder = mkdtempSync(join(tmpdir(), "catena-accounting-"));
  const originals = filesIn(documents, "md");
  const texts = originals.map((file) => pandoc(file, ...FROM_MARKDOWN));
  const trees = originals.map((original, index) => {
    const file = join(folder, `${index}.json`);
    writeFileSync(file, withoutPictures(output("pandoc", original, ...FROM_MARKDOWN, "--to", "json")));
    return file;
  });
  for (const ending of WRITTEN) {
    const files = trees.map((tree) => {
      const file = tree.replace(/json$/, ending);
      output("pandoc", tree, "--standalone", "--output", file);
      return file;
    });
    await measure(`${ending} written by Pandoc`, files, (file) => texts[files.indexOf(file)] ?? "");
  }
  if (withoutBrowser) console.log(`Skipped: ${withoutBrowser}`);
  else await measureInBrowser(measure, filesIn(samples, "html"), filesIn(folder, "html"));
  rmSync(folder, { recursive: true });
  return rows;
}

async function measureInBrowser(measure: Measure, pages: string[], toPrint: string[]): Promise<void> {
  const browser = await launchBrowser();
  try {
    const page = await browser.newPage({ javaScriptEnabled: false, offline: true });
    await page.route("**/*", (route) => route.abort());
    await measure("public html, against Chromium", pages, (file) => shownText(page, file));
    for (const file of toPrint) {
      await page.setContent(readFileSync(file, "utf8"));
      await page.pdf({ path: `${file}.pdf` });
    }
    const printed = toPrint.map((file) => `${file}.pdf`);
    await measure("pdf printed by Chromium, against Poppler", printed, poppler);
  } finally {
    await browser.close();
  }
}

/** Pandoc's tree without the pictures, which it would fetch. */
function withoutPictures(tree: string): string {
  const replaced = (_: string, node: unknown) =>
    (node as { t?: string } | null)?.t === "Image" ? { t: "Space" } : node;
  return JSON.stringify(JSON.parse(tree, replaced));
}

function filesIn(folder: string, ending: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => extname(name) === `.${ending}` && !name.includes(".expected."))
    .map((name) => join(folder, name));
}

function row(measure: string, readings: [name: string, text: string, reading: Reading][]): Row {
  let [all, lost, silent] = [0, 0, 0];
  for (const [name, text, { title, text: ours, notes }] of readings) {
    const wanted = words(text);
    const missing = lacking(wanted, words(`${title}\n${ours}`));
    const isShort = missing.length > (1 - KEPT) * wanted.length;
    // That pictures were not read explains no missing words.
    const isNoted = notes.some((note) => !/^Not read: \d+ pictures? /.test(note));
    [all, lost, silent] = [all + wanted.length, lost + missing.length, silent + Number(isShort && !isNoted)];
    if (process.env.CATENA_BENCH_VERBOSE && missing.length > 0.01 * wanted.length) {
      console.log(
        `${name}: ${missing.length} of ${wanted.length}, ${isNoted ? "noted" : "no note"}: ${missing.slice(0, 40).join(" ")}`,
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
