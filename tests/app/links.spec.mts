// The core copies rules that Obsidian does not document. Here the app itself says where each link leads.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { browser } from "@wdio/globals";
import { openVault, until, vaultPath } from "./driver.mts";

type Targets = Record<string, (string | null)[]>;

const CLI = fileURLToPath(new URL("../../dist/catena.mjs", import.meta.url));

const TARGETS = [
  ...["Rust.md", "wiki/Rust.md", "wiki/a/Go.md", "raw/Go.md", "ab/Note.md", "wiki-old/Tea.md", "z/Tea.md"],
  ...["Two words.md", "Café.md", "Node.js.md", "A&B.md", "files/map.svg"],
];

/** A note for each rule, so that a difference names it. None depends on the order in which files load. */
const CASES = {
  "wiki/The root beats the same folder.md": "[[Rust]] [[rust]] [[Rust.md]]",
  "wiki/The own folder comes first.md": "[[Go]]",
  "wiki/A folder is matched as a prefix.md": "[[Tea]]",
  "notes/The shortest path wins.md": "[[Go]] [[Tea]]",
  "notes/A path is matched as a suffix.md": "[[a/Go]] [[b/Note]] [[x/Go]]",
  "wiki/a/Relative paths.md": "[[./Go]] [[../Rust]] [[../../Rust]] [[./Rust]]",
  "wiki/A leading slash.md": "[[/Rust]] [[/wiki/Rust]] [[/Go]]",
  "Subpaths and labels.md": "# Top\n\n[[#Top]] [[Rust#None]] [[Rust#^none]] [[ Rust | label ]]",
  "Extensions.md": "[[Node.js]] [[map]] [[map.svg]] ![[map.svg|100]] ![[Rust]]",
  "Unicode.md": "[[CAFÉ]] [[Cafe\u0301]] [[Two\u00a0words]]",
  "Aliases resolve nothing.md": "---\naliases: [Nickname]\n---\n[[Nickname]]",
  "Markdown links.md": "[a](Two%20words.md) [b](<Two words.md#A>) [c](A%26B.md) [d](www.x.test) [e](mailto:a@x.test)",
  "Reference links.md": "[a][label]\n\n[label]: Rust.md",
  "Tables.md": "| A |\n|---|\n| [[Rust\\|label]] |",
  "Callouts and footnotes.md": "> [!note] [[Rust]]\n> [[Café]][^1]\n\n[^1]: [[Two words]]",
  "Comments.md": "A %% [[Rust]] %% b.\n\n<!-- [[Café]] -->",
  "Code and math.md": "`[[Rust]]` $[[Rust]]$ \\[\\[Rust\\]\\]\n\n```\n[[Rust]]\n```\n\n    [[Rust]]",
  "Properties.md": '---\none: "[[Rust]]"\nlist: ["[[Café]]"]\ninside: "see [[Go]]"\nbare: [[Tea]]\n---\n',
};

describe("link resolution", () => {
  before(() => openVault({ ...Object.fromEntries(TARGETS.map((path) => [path, ""])), ...CASES }));

  it("agrees with the app's metadata cache", async () => {
    const paths = Object.keys(CASES);
    await until("the app has read every note", () =>
      browser.executeObsidian(({ app }, all) => all.every((path) => app.metadataCache.getCache(path)), paths),
    );
    const inApp = await browser.executeObsidian(({ app: { metadataCache }, obsidian }, all) => {
      const targets = (path: string) => {
        const { links = [], embeds = [], frontmatterLinks = [] } = metadataCache.getCache(path) ?? {};
        return [...frontmatterLinks, ...links, ...embeds].map(
          ({ link }) => metadataCache.getFirstLinkpathDest(obsidian.getLinkpath(link), path)?.path ?? null,
        );
      };
      return Object.fromEntries(all.map((path) => [path, targets(path)]));
    }, paths);

    // In every case properties come first and embeds last, as the app's three lists are joined above.
    const printed = execFileSync(process.execPath, [CLI, "links", "--json", "--vault", vaultPath()]);
    const listed = JSON.parse(String(printed)) as { path: string; links: { target: string | null }[] }[];
    const inCore: Targets = Object.fromEntries(
      paths.map((path) => [path, listed.find((note) => note.path === path)?.links.map(({ target }) => target) ?? []]),
    );
    assert.deepEqual(inApp["wiki/The own folder comes first.md"], ["wiki/a/Go.md"]);
    assert.deepEqual(inCore, inApp);
  });
});
