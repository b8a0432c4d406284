// Following a mail folder on a real Dovecot, through the built command line.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { test } from "node:test";
import { passwordVariable } from "../../cli/mail.mts";
import { at } from "../../scripts/project.mjs";
import { temporaryVault } from "../support/cli.mts";
import { PASSWORD, USER, skip, startDovecot } from "./dovecot.mts";
import { AT_ONCE, assertCancels, followingVault } from "./support.mts";

const VARIABLE = "IMAP_PASSWORD_ADA_MAIL_EXAMPLE_127_0_0_1";
const FOLDER = "Elv og bro æ";

const message = (subject: string, text: string): string =>
  `From: Bo <bo@mail.example>\r\nSubject: ${subject}\r\nDate: 2 Mar 2026 10:00 +0000\r\n\r\n${text}\r\n`;

test("mail on Dovecot", { skip }, async (t) => {
  const { port, plainPort, certificate, asOwner } = await startDovecot(t);
  const deliver = (...both: [string, string]) => asOwner((client) => client.append(FOLDER, message(...both)));
  await asOwner((client) => client.mailboxCreate(FOLDER));
  await deliver("Old", "The Tana River is old.");
  await deliver("Ice", "The Tana River freezes in November. The Tana River thaws in May.");
  const env = { [VARIABLE]: PASSWORD, NODE_EXTRA_CA_CERTS: certificate };
  const account = `imaps://${USER}@127.0.0.1:${port}`;

  await t.test("a followed folder reaches a cited page, and a second refresh changes nothing", async (t) => {
    const { vault, run, compile, assertSettled } = await followingVault(t, env);
    const { added } = await run("follow", `${account}/${FOLDER}`, "--limit", "1");
    assert.deepEqual(added, [`raw/Mail/${FOLDER}/2026-03-02 Ice.eml`]);
    await compile();
    assert.match(vault.read("wiki/entities/Tana River.md"), /Ice\.eml.*\]\]: “The Tana River freezes in November\./);
    await assertSettled();

    await deliver("Fish", "The Tana River is rich in salmon.");
    assert.deepEqual((await run("refresh")).added, [`raw/Mail/${FOLDER}/2026-03-02 Fish.eml`]);
    const { messages, unseen } = await asOwner((client) => client.status(FOLDER, { messages: true, unseen: true }));
    assert.deepEqual([messages, unseen], [3, 3]);
    assert.equal(spawnSync("grep", ["-r", PASSWORD, vault.root]).status, 1);
  });

  await t.test("an empty folder is followed, and this machine's server needs no TLS", async (t) => {
    const { run } = await followingVault(t, { [VARIABLE]: PASSWORD });
    const { added, refreshed } = await run("follow", `imap://${USER}@127.0.0.1:${plainPort}`);
    assert.deepEqual([added, refreshed.length], [[], 1]);
  });

  const failures = [
    ["no password", `${account}/INBOX`, { [VARIABLE]: "" }, "settings", new RegExp(`Put it in ${VARIABLE}`)],
    ["a wrong password", `${account}/INBOX`, { [VARIABLE]: "wrong" }, "auth", /refused the login/],
    ["a folder that is not there", `${account}/Tea`, {}, "not_found", new RegExp(`does not exist.*${FOLDER}`)],
    [
      "a certificate that is not trusted",
      `${account}/INBOX`,
      { NODE_EXTRA_CA_CERTS: "" },
      "unreachable",
      /certificate/,
    ],
  ];
  for (const [what, address, changed, code, pattern] of failures) {
    await t.test(`${what} is named, and nothing is followed`, async (t) => {
      const vault = temporaryVault(t);
      const { error } = (await vault.run(["follow", address, "--json"], { env: { ...env, ...changed } })).json;
      assert.deepEqual([error.code, vault.files()], [code, {}], error.message);
      assert.match(error.message, pattern);
    });
  }
});

test("cancelling ends the wait for a mail server that hangs", AT_ONCE, async (t) => {
  const server = createServer((socket) => socket.resume()).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close());
  const address = `imap://${USER}@127.0.0.1:${server.address().port}`;
  await assertCancels(temporaryVault(t), ["follow", address], once(server, "connection"), { [VARIABLE]: PASSWORD });
});

test("servers whose names differ only in a sign do not share a password", () => {
  const [dotted, dashed] = ["imap.mail.example", "imap-mail.example"].map((host) =>
    passwordVariable({ user: "ada", host }),
  );
  assert.deepEqual([dotted, dashed], ["IMAP_PASSWORD_ADA_IMAP_MAIL_EXAMPLE", "IMAP_PASSWORD_ADA_IMAP__MAIL_EXAMPLE"]);
});

test("the IMAP client is in the command line, and not in the plugin", () => {
  const holdsIt = (name) => readFileSync(at("dist", name), "utf8").includes("UIDVALIDITY");
  assert.deepEqual(["catena.mjs", "main.js"].map(holdsIt), [true, false]);
});
