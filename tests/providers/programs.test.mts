// The makers' real agent programs as models. They make requests of their own, so they run only in a network namespace
// that holds nothing but the tests' loopback server, with an empty home, a bare environment and a dummy key.
// This file makes that namespace; the tests themselves are in programs-inside.mts.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { areInstalled, programFolder } from "../../scripts/agent-programs.mjs";
import { at } from "../../scripts/project.mjs";
import { temporaryVault } from "../support/cli.mts";
import { startModelServer } from "../support/model-server.mts";
import { scriptedModel } from "../support/scripted-model.mts";
import { SUBJECTS, compileAndAsk } from "./example-vault.mts";

const ISOLATED = [
  "--map-root-user",
  "--net",
  "sh",
  "-c",
  'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"',
  "sh",
];

function reasonToSkip(): string | false {
  if (spawnSync("unshare", [...ISOLATED, "true"]).status !== 0) return "No network namespace can be made here.";
  return !areInstalled() && !process.env.CI && "The programs are not installed. Run node scripts/agent-programs.mjs.";
}

/** What the scripted model makes of the example vault over HTTP. */
async function overHttp(t) {
  const server = await startModelServer(scriptedModel(SUBJECTS));
  t.after(server.close);
  return compileAndAsk(t, ["--model", "compatible:scripted", "--base-url", server.url()]);
}

test("agent programs, in a network namespace", { skip: reasonToSkip() }, async (t) => {
  const folder = temporaryVault(t, { "expected.json": JSON.stringify(await overHttp(t)) }).root;
  for (const name of ["home", "tmp", "bin"]) mkdirSync(join(folder, name));
  symlinkSync(process.execPath, join(folder, "bin", "node"));
  const env = {
    HOME: join(folder, "home"),
    TMPDIR: join(folder, "tmp"),
    PATH: `${programFolder}:${join(folder, "bin")}`,
    CATENA_EXPECTED: join(folder, "expected.json"),
  };
  const bare = ["env", "-i", ...Object.entries(env).map(([name, value]) => `${name}=${value}`)];
  const tests = [
    process.execPath,
    "--import",
    "tsx",
    "--test-reporter=spec",
    at("tests/providers/programs-inside.mts"),
  ];
  const child = spawn("unshare", [...ISOLATED, ...bare, ...tests], { cwd: at(".") });
  const [[exit], output, errors] = await Promise.all([once(child, "close"), text(child.stdout), text(child.stderr)]);
  assert.equal(exit, 0, output + errors);
  assert.match(output, /pass [1-9]/);
  t.diagnostic(output);
});
