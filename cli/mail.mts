// Reads a mail folder over IMAP. It is opened read-only, so not even a message's "unread" changes.
import type { ImapFlow } from "imapflow";
import type { Host, MailFolder } from "../pkg/catena";
import { CatenaError } from "../plugin/core/errors";
import { aside } from "../plugin/model/failure";
import { TIMEOUT_SECONDS, unlessCancelled } from "../plugin/sources/web";

export type Mail = Required<Pick<Host, "listMail" | "readMail">>;

interface Failure extends Error {
  code?: string;
  responseText?: string;
  authenticationFailed?: boolean;
  mailboxMissing?: boolean;
}

export function mailServices(signal?: AbortSignal): Mail {
  return {
    listMail: (folder) =>
      inFolder(folder, signal, async (client, validity) => {
        const uids = await client.search({ deleted: false }, { uid: true });
        if (!uids) throw new Error("the server did not list its messages");
        return { validity, uids };
      }),
    readMail: (folder, uids, maxLength) =>
      inFolder(folder, signal, async (client) => {
        const messages = await client.fetchAll(uids, { source: { maxLength } }, { uid: true });
        return uids.map((uid) => messages.find((message) => message.uid === uid)?.source ?? null);
      }),
  };
}

/** It names the account and its server, so that a line added to a shared list cannot have a password sent elsewhere. */
export function passwordVariable({ user, host }: Pick<MailFolder, "user" | "host">): string {
  return `IMAP_PASSWORD_${user}_${host.replaceAll("-", "__")}`.toUpperCase().replace(/\W/g, "_");
}

async function inFolder<T>(
  folder: MailFolder,
  signal: AbortSignal | undefined,
  use: (client: ImapFlow, validity: number) => Promise<T>,
): Promise<T> {
  const { port, secure, user, name } = folder;
  const host = folder.host.replace(/^\[|\]$/g, "");
  const variable = passwordVariable(folder);
  const pass = process.env[variable];
  if (!pass) {
    const step = `Put it in ${variable}. Gmail takes an app password.`;
    throw new CatenaError("settings", `The mail of ${user} at ${host} needs its password. ${step}`);
  }
  const { ImapFlow } = await import("imapflow");
  const isOwn = /^(localhost|127(\.\d+){3}|::1)$/.test(host);
  const client = new ImapFlow({
    host,
    port,
    secure,
    // The password never leaves this machine unencrypted.
    doSTARTTLS: secure ? undefined : !isOwn,
    auth: { user, pass },
    logger: false,
    disableAutoIdle: true,
    connectionTimeout: TIMEOUT_SECONDS * 1000,
    socketTimeout: TIMEOUT_SECONDS * 1000,
  });
  // The command that is waiting fails too.
  client.on("error", () => undefined);
  const work = async (): Promise<T> => {
    await client.connect();
    const { uidValidity } = await client.mailboxOpen(name, { readOnly: true }).catch(async (thrown: Failure) => {
      throw thrown.mailboxMissing ? await noSuchFolder(client) : thrown;
    });
    const result = await use(client, Number(uidValidity));
    await client.logout();
    return result;
  };
  try {
    return await unlessCancelled(signal, work());
  } catch (thrown) {
    if (thrown instanceof CatenaError) throw thrown;
    const { authenticationFailed, responseText, code, message } = thrown as Failure;
    const reason = aside(responseText ?? (message || code) ?? "", { key: pass });
    if (authenticationFailed) throw new CatenaError("auth", `refused the login${reason}. Check ${variable}.`);
    throw new CatenaError(
      "unreachable",
      `cannot be read from ${host}${reason}. Check the address and your connection.`,
    );
  } finally {
    client.close();
  }
}

async function noSuchFolder(client: ImapFlow): Promise<CatenaError> {
  const names = (await client.list()).filter(({ flags }) => !flags.has("\\Noselect")).map(({ path }) => path);
  return new CatenaError(
    "not_found",
    `does not exist. Name one of the account's folders${aside(names.join(", "), {})}.`,
  );
}
