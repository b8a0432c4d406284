import type { Correction, Dispute, SourceStatus, Status } from "../../pkg/catena";
import type { Command } from "../command.mts";
import { count, evidenceText, section, shellWord, wordDiff } from "../format.mts";

/** The states that call for something, with the next step. */
const STEPS: Partial<Record<SourceStatus["status"], string>> = {
  new: 'New ("catena compile" adds them)',
  changed: 'Changed ("catena compile" updates their pages)',
  incomplete: 'Incomplete ("catena compile" writes what their pages lost)',
  renamed: 'Renamed ("catena compile" follows them, at no cost)',
  missing: 'Missing (restore them, or "catena retract PATH")',
  partial: "Partial (some of their sentences were left out)",
  draft: 'Drafts ("catena compile --upgrade" has a language model redo them)',
  held: "Held (they wait for you)",
  duplicate: "Duplicates",
  unreadable: "Unreadable",
};

export const status: Command = {
  summary: "Show which sources, pages and disputes need attention",
  async run({ call }) {
    const result = await call("status", {});
    return { json: [result], lines: statusLines(result) };
  },
};

function statusLines(status: Status): string[] {
  const { initialised, sources, pages, stale, missing_pages, doubled, disputes, corrections, queued } = status;
  const tally = new Map<string, number>();
  for (const source of sources) tally.set(source.status, (tally.get(source.status) ?? 0) + 1);
  const states = [...tally].map(([state, number]) => `${number} ${state}`).join(", ");
  const line = ({ path, detail }: SourceStatus): string => (detail ? `${path}: ${detail}` : path);
  const emptied = sources.filter((source) => source.status === "changed" && source.next === "retract");
  const sourcesIn = (state: string): string[] =>
    sources.filter((source) => source.status === state && !emptied.includes(source)).map(line);
  return [
    initialised
      ? `${count(pages, "page")}, ${count(sources.length, "source")}${states && ` (${states})`}.`
      : 'There is no wiki here yet. "catena init" or "catena compile" sets one up.',
    ...Object.entries(STEPS).flatMap(([state, heading]) => section(`${heading}:`, sourcesIn(state))),
    ...section('Emptied (restore their text, or "catena retract PATH"):', emptied.map(line)),
    ...(status.batch_running ? ["A batch is being compiled right now."] : []),
    ...section(
      'Waiting for your review ("catena review" shows them again):',
      status.reviews.map(({ path, operation }) => `${path} (${operation})`),
    ),
    ...section('Left of an interrupted batch ("catena compile --resume" goes on):', queued),
    ...section(
      "Stale pages (they quote words that their sources no longer hold):",
      stale.map((page) => `${page.path}: ${page.sources.join(", ")}`),
    ),
    ...section("Missing pages (to have one written again, make an empty note at its path):", missing_pages),
    ...section(
      'Doubled by a merge ("catena compile" takes out claims; your own properties are yours to mend):',
      doubled.map(
        ({ path, claims, properties }) =>
          `${path}: ${[...(claims > 0 ? [count(claims, "claim")] : []), ...properties].join(", ")}`,
      ),
    ),
    ...section("Sync conflicts (copy what you wrote into the page, and delete the copy):", status.conflicted_copies),
    ...section("Open disputes:", disputes.filter(({ resolved }) => !resolved).flatMap(disputeLines)),
    ...section(
      "Proposed corrections to your own text:",
      corrections.filter(({ offered_by }) => !offered_by).flatMap(correctionLines),
    ),
    ...section(
      "Changed passages in the place of words that you removed or overruled:",
      corrections.filter(({ offered_by }) => offered_by).flatMap(offerLines),
    ),
  ];
}

function disputeLines({ page, id, topic, sides }: Dispute): string[] {
  return [
    `${page}: ${topic}`,
    ...sides.flatMap(({ text, evidence }, side) => [
      `  ${side + 1}. ${text}`,
      ...evidence.map((quote) => `       ${evidenceText(quote)}`),
    ]),
    `  catena resolve ${shellWord(page)} ${shellWord(id)} --side N   (or --both)`,
  ];
}

function correctionLines({ page, id, line, diff }: Correction): string[] {
  return [`${page}:${line}: ${wordDiff(diff)}`, `  catena correct ${shellWord(page)} ${shellWord(id)}`];
}

function offerLines({ page, id, evidence }: Correction): string[] {
  return [
    ...evidence.map(evidenceText),
    `  catena correct ${shellWord(page)} ${id} && catena compile   (or --decline)`,
  ];
}
