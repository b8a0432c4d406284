// Wrong usage and wrong settings exit with 2, say what to do, and touch nothing.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { describe, test } from "node:test";
import { STATE, startCli, temporaryVault } from "../support/cli.mts";

/** Programs call these by name, so none may go. */
const COMMANDS = `add adopt agents ask code compile correct create dismiss eval export forget graph history index init
  links lint mcp memory merge passages path rebuild remember rename resolve retract search split status undo workflow`;

test("the help names every command, and a command's help its options", async () => {
  const overview = await startCli(["--help"]).done;
  assert.equal(overview.exit, 0);
  for (const name of COMMANDS.split(/\s+/)) assert.match(overview.stdout, new RegExp(`^  ${name} `, "m"));
  assert.match((await startCli(["help", "compile"]).done).stdout, /--model MODEL[^]*--dry-run[^]*--vault DIR/);
  assert.match((await startCli(["--version"]).done).stdout, /^catena \d+\.\d+\.\d+\n$/);
});

const MISUSES: [string[], RegExp][] = [
  [["brew"], /no command "brew".*--help/],
  [["status", "--dry-run"], /Unknown option '--dry-run'\. See "catena status --help"/],
  [["status", "now"], /does not take "now"/],
  [["retract"], /needs PATH/],
  [["resolve", "wiki/Tea.md", "1"], /--side N, --both and --reopen/],
  [["compile"], /No model is set.*--model builtin/],
  [["compile", "--model", "gpt-6"], /PROVIDER:NAME.*anthropic/],
  [["compile", "--model", "ollama"], /PROVIDER:NAME/],
  [["compile", "--model", "builtin", "--context", "8k"], /--context takes a whole number/],
  [["compile", "--model", "builtin", "--review"], /needs a terminal.*--dry-run/],
  [["compile", "--model", "builtin", "../No such note.md"], /outside the vault/],
  [["compile", "--model", "compatible:x", "--max-cost", "2"], /needs the model's prices/],
];

describe("wrong usage", { concurrency: 2 }, () => {
  for (const [args, message] of MISUSES) {
    test(args.join(" "), async (t) => {
      const vault = temporaryVault(t);
      const { exit, json } = await vault.run(["--json", ...args]);
      assert.equal(exit, 2);
      assert.match(json.error.code, /^(usage|settings)$/);
      assert.match(json.error.message, message);
      assert.deepEqual(readdirSync(vault.root), []);
    });
  }
});

test("without --json a failure goes to stderr alone", async (t) => {
  const { exit, stdout, stderr } = await startCli(["status", "--vault", `${temporaryVault(t).root}/typo`]).done;
  assert.deepEqual([exit, stdout], [2, ""]);
  assert.match(stderr, /^catena: There is no folder .*typo\. .*--vault\.\n$/);
});

test("settings that cannot be read are named, not replaced by defaults", async (t) => {
  for (const text of ['{"model": ', "[]", '{"model": {"provider": "acme"}}', '{"wiki_folder": 3}']) {
    const { exit, json } = await temporaryVault(t, { [`${STATE}/data.json`]: text }).run(["status", "--json"]);
    assert.deepEqual([exit, json.error.code], [2, "settings"]);
    assert.match(json.error.message, /data\.json/);
  }
});
