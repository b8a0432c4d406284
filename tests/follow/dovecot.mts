// A real IMAP server on loopback: Dovecot 2.3, with one account and a certificate of its own.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ImapFlow } from "imapflow";

const DOVECOT = "/usr/sbin/dovecot";
export const [USER, PASSWORD] = ["ada@mail.example", "pw-4f1c9e"];

const version = spawnSync(DOVECOT, ["--version"], { encoding: "utf8" }).stdout ?? "";
export const skip = !process.env.CI && !version.startsWith("2.3.") && "It needs Dovecot 2.3: install dovecot-imapd.";

export async function startDovecot(t) {
  const folder = mkdtempSync(join(tmpdir(), "catena-imap-"));
  chmodSync(folder, 0o1777);
  const certificate = join(folder, "certificate.pem");
  const request = ["req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-days", "1"];
  const subject = ["-subj", "/CN=127.0.0.1", "-addext", "subjectAltName=IP:127.0.0.1"];
  execFileSync("openssl", [...request, ...subject, "-keyout", join(folder, "key.pem"), "-out", certificate], {
    stdio: "pipe",
  });
  const [plainPort, port] = await freePorts(2);
  writeFileSync(join(folder, "users"), `${USER}:{PLAIN}${PASSWORD}\n`);
  writeFileSync(join(folder, "dovecot.conf"), configuration(folder, plainPort, port));
  const server = spawn(DOVECOT, ["-F", "-c", join(folder, "dovecot.conf")], { stdio: ["ignore", "ignore", "inherit"] });
  const exited = once(server, "exit");
  t.after(async () => {
    server.kill();
    await exited;
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  });

  /** Does something to the account, as its owner's mail program would. */
  const asOwner = async <T,>(work: (client: ImapFlow) => Promise<T>): Promise<T> => {
    const auth = { user: USER, pass: PASSWORD };
    const client = new ImapFlow({
      host: "127.0.0.1",
      port: plainPort,
      secure: false,
      doSTARTTLS: false,
      auth,
      logger: false,
    });
    await client.connect();
    return work(client).finally(() => client.logout());
  };
  const isDown = (error) =>
    error.code === "ECONNREFUSED" || Promise.reject(new Error(readFileSync(join(folder, "log"), "utf8")));
  while (await asOwner(async () => false).catch(isDown)) {
    if (server.exitCode !== null) throw new Error("Dovecot did not start.");
    await sleep(50);
  }
  return { port, plainPort, certificate, asOwner };
}

function configuration(folder: string, plainPort: number, port: number): string {
  const { uid, gid, username } = userInfo();
  const group = execFileSync("id", ["-gn"], { encoding: "utf8" }).trim();
  // It refuses to read mail as root, and nobody else can change to its own accounts.
  const owner = uid === 0 ? "uid=nobody gid=nogroup" : `uid=${uid} gid=${gid}`;
  const accounts = `default_internal_user = ${username}\ndefault_internal_group = ${group}\ndefault_login_user = ${username}`;
  return `${uid === 0 ? "" : accounts}
base_dir = ${folder}/run
state_dir = ${folder}/state
log_path = ${folder}/log
protocols = imap
listen = 127.0.0.1
ssl_cert = <${folder}/certificate.pem
ssl_key = <${folder}/key.pem
auth_failure_delay = 0
first_valid_uid = 1
mail_location = maildir:~/Maildir
passdb {
  driver = passwd-file
  args = ${folder}/users
}
userdb {
  driver = static
  args = ${owner} home=${folder}/home
}
service anvil {
  chroot =
  unix_listener anvil-auth-penalty {
    mode = 0
  }
}
service imap-login {
  chroot =
  inet_listener imap {
    port = ${plainPort}
  }
  inet_listener imaps {
    port = ${port}
  }
}
`;
}

async function freePorts(count: number): Promise<number[]> {
  const probes = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(probes.map((probe) => once(probe, "listening")));
  const ports = probes.map((probe) => probe.address().port);
  await Promise.all(probes.map((probe) => once(probe.close(), "close")));
  return ports;
}
