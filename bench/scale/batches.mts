// Batches against the scripted model on a loopback server: how well they use their calls, and the history they leave.
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Row } from "../suite.mts";
import { STATE, bytesUnder, catena, material, mb, times } from "./vaults.mts";

const AT_A_TIME = 8;
const TOWNS = Array.from({ length: 20 }, (_, at) => `Town${String.fromCharCode(97 + at)}x`);
/** Imported by variables, because the tests' code is not type-checked. */
const [SERVER, MODEL] = ["../../tests/support/model-server.mts", "../../tests/support/scripted-model.mts"];

interface Support {
  startModelServer: (reply: (call: unknown) => Promise<string>) => Promise<Server>;
  scriptedModel: (subjects: string[]) => (call: unknown) => string;
}

interface Server {
  calls: unknown[];
  url: () => string;
  close: () => Promise<void>;
}

interface Outcome {
  calls: number;
  /** From the first call to the end of the process. */
  seconds: number;
  history: Row;
}

export async function run(): Promise<Row[]> {
  const rows: Row[] = [];
  // Each source is about two towns, so that the windows share pages.
  const towns = (at: number): string[] => [TOWNS[at % 20] ?? "", TOWNS[(7 * at + 3) % 20] ?? ""];
  for (const cap of [[], ["--max-tokens", "500000"]]) {
    const { calls, seconds } = await compile(50, towns, 1000, ["--concurrency", String(AT_A_TIME), ...cap]);
    const ratio = seconds / (calls / AT_A_TIME);
    rows.push({
      measure: `50 sources, 1 s a call, ${AT_A_TIME} at a time, ${cap.length > 0 ? "under a cap" : "no cap"}`,
      value: `${seconds.toFixed(1)} s for ${calls} calls (${times(ratio)} the ideal)`,
      target: "1.5× at most",
      met: ratio <= 1.5,
    });
  }
  const { history } = await compile(300, () => TOWNS.slice(0, 1), 0, []);
  rows.push({ ...history, measure: "History of 300 sources on one subject" });
  for (const { size, root } of (await material())?.vaults.slice(0, 2) ?? []) {
    rows.push({ ...historyOf(root), measure: `History of ${size} abstracts` });
  }
  return rows;
}

function historyOf(root: string): Row {
  const history = bytesUnder(join(root, STATE, "history")) + bytesUnder(join(root, STATE, "reversals"));
  const ratio = history / bytesUnder(join(root, "wiki"));
  return { measure: "", value: `${mb(history)} (${times(ratio)} the wiki)`, target: "under 3×", met: ratio < 3 };
}

async function compile(
  count: number,
  subjects: (source: number) => string[],
  latency: number,
  flags: string[],
): Promise<Outcome> {
  const { startModelServer, scriptedModel } = { ...(await import(SERVER)), ...(await import(MODEL)) } as Support;
  const root = fs.mkdtempSync(join(tmpdir(), "catena-bench-"));
  fs.mkdirSync(join(root, "raw"));
  for (let at = 0; at < count; at++) {
    const word = (number: number): string =>
      `w${number.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[+digit] ?? "")}`;
    const sentence = (name: string, line: number): string =>
      `${name} has a ${word(8 * at + line)} beside the ${word(31 * at + line + 9999)} on the long road to the coast.`;
    const lines = subjects(at).flatMap((name, side) => [0, 1, 2, 3].map((line) => sentence(name, 4 * side + line)));
    fs.writeFileSync(join(root, "raw", `s${at}.md`), lines.join(" "));
  }
  const reply = scriptedModel(TOWNS);
  // The model is built on first use.
  reply({ task: "judge", input: {} });
  let start: number | undefined;
  const server = await startModelServer(async (call) => {
    start ??= performance.now();
    const wait = sleep(latency);
    const text = reply(call);
    return wait.then(() => text);
  });
  try {
    await catena(root, "compile", "--model", "compatible:scripted", "--base-url", server.url(), ...flags);
    return { calls: server.calls.length, seconds: (performance.now() - (start ?? 0)) / 1000, history: historyOf(root) };
  } finally {
    await server.close();
    fs.rmSync(root, { recursive: true });
  }
}
