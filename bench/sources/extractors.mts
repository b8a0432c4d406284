// Other programs' readings of a file, against which ours is counted.
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { strFromU8, unzipSync } from "fflate";
import type { Page } from "playwright-core";

export const output = (program: string, ...args: string[]): string =>
  execFileSync(program, args, { encoding: "utf8", maxBuffer: 1e8, stdio: ["ignore", "pipe", "ignore"] });

export function isInstalled(program: string): boolean {
  if (!spawnSync(program, ["-v"]).error) return true;
  console.log(`Skipped: ${program} is not installed.`);
  return false;
}

export const poppler = (file: string): string => output("pdftotext", file, "-");

/** The text of Pandoc's own tree, which has no markup to be mistaken for words. */
export function pandoc(file: string, ...options: string[]): string {
  const text = (node: unknown): string => {
    if (Array.isArray(node)) return node.map(text).join("");
    if (typeof node !== "object" || node === null) return "";
    const { t: kind, c: content } = node as { t: string; c: unknown };
    if (kind === "Str") return content as string;
    // Nobody sees a picture's alternative text, or the commands that build a formula.
    if (kind === "Image") return " ";
    if (kind === "Math") return ` ${(content as string[])[1]?.replace(/\\(begin|end)\{\w+\}|\\[a-zA-Z]+/g, " ")} `;
    if (["Code", "CodeBlock"].includes(kind)) return ` ${(content as string[])[1]} `;
    return ["Emph", "Strong", "Span", "Link", "SmallCaps", "Underline"].includes(kind)
      ? text(content)
      : ` ${text(content)} `;
  };
  return text((JSON.parse(output("pandoc", file, "--to", "json", ...options)) as { blocks: unknown }).blocks);
}

/** The strings of slides and sheets, which Pandoc does not read: their XML without its tags. Figures are not among them. */
export function officeStrings(file: string): string {
  const parts = /^(ppt\/(slides|notesSlides)\/[^/]+|xl\/sharedStrings|content)\.xml$/;
  return Object.values(unzipSync(readFileSync(file), { filter: ({ name }) => parts.test(name) }))
    .map((part) => strFromU8(part).replace(/<a:(fld|tableStyleId)\b.*?<\/a:\1>/g, ""))
    .join(" ")
    .replace(/<\/(a:p|si|text:p)>|<a:br\b|&\w+;/g, (end) => (end.startsWith("&") ? " " : ` ${end}`))
    .replace(/<[^>]*>/g, "");
}

/** The paragraphs, lists, tables and code that a browser shows, less menus, line numbers and footnotes' marks.
 * The page runs no script and loads nothing. */
export async function shownText(page: Page, file: string): Promise<string> {
  await page.setContent(readFileSync(file, "utf8"), { waitUntil: "domcontentloaded" });
  return page.evaluate(`{
    const debris = "a[href*='#'], .gutter, .lineno, .linenos, pre [style*='user-select']";
    for (const mark of document.querySelectorAll(debris)) if (/^[\\s\\d[\\]]*$/.test(mark.textContent)) mark.remove();
    const blocks = "p, li, pre, blockquote, table, dl, figcaption";
    const size = (nodes) => [...nodes].reduce((sum, node) => sum + node.textContent.trim().length, 0);
    [...document.querySelectorAll(blocks)]
      .filter((block) => !block.parentElement.closest(blocks + ", nav") && block.checkVisibility())
      .filter((block) => 2 * size(block.querySelectorAll("a")) < size([block]))
      .map((block) => block.innerText)
      .join(" ");
  }`);
}
