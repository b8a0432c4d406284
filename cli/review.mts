// Shows a proposal on the terminal and asks for a decision.
import { createInterface } from "node:readline/promises";
import type { Decision, Proposal, ProposedChange } from "../pkg/catena";
import { CatenaError } from "../plugin/core/errors";
import type { Options } from "./command.mts";
import type { Flags } from "./flags.mts";
import { evidenceText, wordDiff } from "./format.mts";
import { note } from "./terminal.mts";

export const REVIEW_OPTION: Options = {
  review: { help: "Show each change and ask before it lands (needs a terminal)" },
};

const QUESTION = "[a]ccept, accept [w]ithout some (w 2 5), [t]ry again with a note (t your note), [r]eject: ";

export function hasTerminal(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY;
}

export function wantsReview(flags: Flags): boolean {
  if (flags.has("review") && !hasTerminal()) {
    throw new CatenaError("usage", "--review needs a terminal. Use --dry-run to see the changes without one.");
  }
  return flags.has("review");
}

export async function review(proposal: Proposal, cancellation: AbortController): Promise<Decision> {
  const changes = proposal.pages.flatMap((page) => page.changes);
  proposalLines(proposal, changes).forEach(note);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const cancel = (): void => cancellation.abort();
  terminal.on("SIGINT", cancel).on("close", cancel);
  try {
    for (;;) {
      const answer = await terminal.question(QUESTION, { signal: cancellation.signal }).catch(() => {
        throw new CatenaError("cancelled", "Cancelled.");
      });
      const decision = decide(answer, changes);
      if (typeof decision !== "string") return decision;
      note(decision);
    }
  } finally {
    terminal.off("close", cancel).close();
  }
}

/** The decision, or what is wrong with the answer. */
export function decide(answer: string, changes: ProposedChange[]): Decision | string {
  const [, word = "", rest = ""] = /^(\p{L}*)\s*(.*)$/su.exec(answer.trim()) ?? [];
  const is = (choice: string): boolean => [choice, choice[0]].includes(word.toLowerCase());
  if (is("accept") && !rest) return { action: "accept", declined: [] };
  if (is("reject") && !rest) return { action: "reject" };
  if (is("try"))
    return rest ? { action: "retry", note: rest } : "Say what should be different, as in: t keep it shorter";
  if (!is("without") || !rest) return "Answer a, w with numbers, t with a note, or r.";
  const declined: string[] = [];
  for (const number of rest.split(/[\s,]+/)) {
    const change = changes[Number(number) - 1];
    if (!change) return `There is no change ${number}.`;
    if (change.required) return `Change ${number} takes out what lost its source, so it cannot be left out.`;
    declined.push(change.id);
  }
  return { action: "accept", declined };
}

function proposalLines({ title, source, takeaways, pages, warnings }: Proposal, all: ProposedChange[]): string[] {
  const changeLines = (change: ProposedChange): string[] => [
    `  ${all.indexOf(change) + 1}. ${change.section ? `(${change.section}) ` : ""}${wordDiff(change.diff)}`,
    ...change.evidence.map((evidence) => `       ${evidenceText(evidence)}`),
  ];
  return [
    "",
    `${title} (${source})`,
    ...takeaways.map((takeaway) => `  - ${takeaway}`),
    ...pages.flatMap((page) => ["", `${page.path} (${page.kind})`, ...page.changes.flatMap(changeLines)]),
    "",
    ...warnings.map((warning) => `Warning: ${warning}`),
    "A quote shows where a sentence came from, not that the sentence follows from it.",
  ];
}
