// An answer as lines for a terminal.
import type { AnswerCitation, AnswerNode } from "../pkg/catena";
import { table } from "./format.mts";

const QUOTE_CHARACTERS = 90;
const MARKS = { inference: "(inference)", unsupported: "(unsupported)" };

/** Blocks, with a blank line after each. */
export function blockLines(nodes: AnswerNode[]): string[] {
  return nodes.flatMap((node) => [...linesOf(node), ""]);
}

/** Where each quote stands, and how it begins. `--json` has the whole of it. */
export function citationLines(citations: AnswerCitation[], withQuotes: boolean): string[] {
  return citations.map(({ source, line, location, quote }, at) => {
    const place = line ? `:${line}` : location ? `#${location}` : "";
    return `[${at + 1}] ${source}${place}${withQuotes ? ` “${brief(quote)}”` : ""}`;
  });
}

function brief(quote: string): string {
  const characters = [...quote];
  return characters.length > QUOTE_CHARACTERS ? `${characters.slice(0, QUOTE_CHARACTERS).join("").trimEnd()}…` : quote;
}

function linesOf(node: AnswerNode): string[] {
  switch (node.type) {
    case "heading":
      return [`${"#".repeat(node.level)} ${inline(node.children)}`];
    case "list":
      return node.items.flatMap((item, at) => {
        const bullet = node.start === null ? "- " : `${node.start + at}. `;
        return item.flatMap(linesOf).map((line, row) => (row === 0 ? bullet : " ".repeat(bullet.length)) + line);
      });
    case "table":
      return table(node.rows.map((row) => row.map(inline)));
    case "callout":
      return [
        `${node.kind === "general" ? "Not from the vault" : inline(node.title)}:`,
        ...node.children.flatMap(linesOf),
      ];
    case "code_block":
      return ["```" + node.language, ...node.code.replaceAll("\t", "    ").split("\n"), "```"];
    case "look_for":
      return [`To look for: ${node.text}`];
    case "paragraph":
      return [inline(node.children)];
    default:
      return [inline([node])];
  }
}

function inline(nodes: AnswerNode[]): string {
  const text = (node: AnswerNode): string => {
    switch (node.type) {
      case "text":
      case "link":
        return node.text.replaceAll("\n", " ");
      case "code":
        return `\`${node.code}\``;
      case "math":
        return `$${node.tex}$`;
      case "marker":
        return `[${node.number}]`;
      case "mark":
        return MARKS[node.kind];
      case "styled":
        return node.style === "del" ? `~~${inline(node.children)}~~` : inline(node.children);
      default:
        return linesOf(node).join(" ");
    }
  };
  return nodes.map(text).join("");
}
