// What compiling costs in calls and prompt characters, against the wordiest stand-in for a model: it names the same
// six subjects every time, and writes every passage it is given into the page. This measures overhead, not quality.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { ModelReply, ModelRequest } from "../../pkg/catena";
import { scriptedReply, takeScriptedInput, textOf } from "../../tests/support/scripted-model.mts";
import { type Row, dataSet, median, milliseconds } from "../suite.mts";
import { type Compiling, compilingVault } from "./vault.mts";

const SUBJECTS = ["Orbis Labs", "Mara Quill", "Tessel Engine", "Drift Caching", "Lattice Routing", "Cold Replay"];

const LARGE = 200_000;

interface Cost {
  calls: number;
  /** Instructions, text and the reply's schema. */
  characters: number;
  largest: number;
  text: string;
}

type Metered = Compiling & { compile: (name: string, text: string) => Promise<Cost> };

export async function run(): Promise<Row[]> {
  const folder = dataSet("cost");
  const read = (name: string): string => readFileSync(join(folder ?? "", `${name}.md`), "utf8");
  return [
    ...(folder ? [...(await inSequence(read)), ...(await besidePages(read("s1")))] : []),
    await popularPage(),
    await builtinScaling(),
  ];
}

async function metered(context?: number, notes: [string, string][] = []): Promise<Metered> {
  let requests: ModelRequest[] = [];
  const complete = (request: ModelRequest): Promise<ModelReply> => {
    takeScriptedInput(request);
    requests.push(request);
    return Promise.resolve({
      text: textOf(scriptedReply(request, SUBJECTS)),
      cut_off: false,
      input_tokens: 0,
      output_tokens: 0,
    });
  };
  const vault = await compilingVault({ provider: "compatible", name: "scripted", context }, complete, notes);
  const compile = async (name: string, text: string): Promise<Cost> => {
    requests = [];
    vault.add(`raw/${name}.md`, text);
    const report = await vault.call("compile", { paths: [`raw/${name}.md`] });
    if (report.sources[0]?.status !== "compiled") throw new Error(JSON.stringify(report.sources));
    const sizes = requests.map(
      ({ system, prompt, schema }) => system.length + prompt.length + (schema ? JSON.stringify(schema).length : 0),
    );
    const characters = sizes.reduce((sum, size) => sum + size, 0);
    return {
      calls: sizes.length,
      characters,
      largest: Math.max(...sizes),
      text: requests.map(({ prompt }) => prompt).join("\n"),
    };
  };
  return { ...vault, compile };
}

const shown = ({ calls, characters }: Cost): string => `${calls} calls, ${characters.toLocaleString("en")} characters`;

async function inSequence(read: (name: string) => string): Promise<Row[]> {
  const rows: Row[] = [];
  for (const context of [LARGE, 8192]) {
    const vault = await metered(context);
    const first = await vault.compile("s1", read("s1"));
    await vault.compile("s2", read("s2"));
    const third = await vault.compile("s3", read("s3"));
    const long = await vault.compile("long", read("long"));
    const isWhole = read("long")
      .split(/(?<=\.)\s+/)
      .slice(1)
      .every((sentence) => long.text.includes(sentence.trim()));
    if (context === LARGE) {
      rows.push(
        { measure: "First 8 KB source", value: shown(first) },
        {
          measure: "Third 8 KB source",
          value: shown(third),
          target: "90,000",
          met: third.characters <= 90_000,
        },
      );
    }
    rows.push({
      measure: `150 KB source${context === LARGE ? "" : ", 8,192-token context"}`,
      value: `${shown(long)}, ${isWhole ? "every sentence read" : "NOT read whole"}`,
      target: context === LARGE ? "5 times its length, to its last line" : "to its last line",
      met: isWhole && (context !== LARGE || long.characters <= 5 * read("long").length),
    });
  }
  return rows;
}

/** The other pages use the source's own words, so that search offers as many of them as it may. */
async function besidePages(source: string): Promise<Row[]> {
  const page = (number: number): [string, string] => [
    `wiki/concepts/Method ${number}.md`,
    `---\ntype: concept\ndescription: A way to score points in trial ${number}.\n---\nMethod ${number} was measured in a trial.\n`,
  ];
  const cost = async (pages: number): Promise<number> =>
    (
      await (
        await metered(
          LARGE,
          Array.from({ length: pages }, (_, number) => page(number)),
        )
      ).compile("s1", source)
    ).characters;
  const ratio = (await cost(10_000)) / (await cost(100));
  return [
    {
      measure: "Prompts beside 10,000 pages, to those beside 100",
      value: ratio.toFixed(3),
      target: "1.2",
      met: ratio <= 1.2,
    },
  ];
}

async function popularPage(): Promise<Row> {
  const vault = await metered(8192);
  const costs: Cost[] = [];
  for (let number = 1; number <= 500; number++) {
    costs.push(
      await vault.compile(
        `n${number}`,
        `Orbis Labs ran test ${number} on site. Orbis Labs then published note ${number}.`,
      ),
    );
  }
  const [early, late] = [costs.slice(50, 100), costs.slice(450)].map((some) =>
    Math.max(...some.map(({ characters }) => characters)),
  );
  const largest = Math.max(...costs.map((cost) => cost.largest));
  return {
    measure: "A page fed by 500 sources",
    value: `dearest of sources 451-500: ${late} characters, of 51-100: ${early}; largest prompt ${largest}`,
    target: "no dearer, and within an 8,192-token context at 3 characters a token",
    met: (late ?? NaN) <= (early ?? NaN) * 1.05 && largest / 3 <= 8192 * 0.7,
  };
}

/** Each source has the six shared subjects and one of its own, so both the pages and their number grow. */
async function builtinScaling(): Promise<Row> {
  const source = (number: number): [string, string] => {
    const own = `Project ${[...String(number)].map((digit, at) => (at ? "abcdefghij" : "ABCDEFGHIJ")[Number(digit)]).join("")}on`;
    const trial = (name: string, round: number): string =>
      `${name} was measured in trial ${number}.${round}. It scored ${number * 7 + round} points.`;
    return [
      `raw/n${number}.md`,
      [1, 2, 3].map((round) => [...SUBJECTS, own].map((name) => trial(name, round)).join(" ")).join("\n\n"),
    ];
  };
  const time = async (count: number): Promise<number> => {
    const vault = await compilingVault(
      { provider: "builtin" },
      undefined,
      Array.from({ length: count }, (_, number) => source(number)),
    );
    return milliseconds(async () => {
      const { sources } = await vault.call("compile", {});
      if (sources.filter(({ status }) => status === "draft").length !== count)
        throw new Error("A source was not compiled.");
    });
  };
  await time(100);
  const few = median([await time(100), await time(100), await time(100)]);
  const many = await time(1000);
  const value = `${(many / few).toFixed(1)} (${(many / 1000).toFixed(1)} s and ${(few / 1000).toFixed(1)} s)`;
  return {
    measure: "Time for 1,000 sources with builtin, to that for 100",
    value,
    target: "12",
    met: many / few <= 12,
  };
}
