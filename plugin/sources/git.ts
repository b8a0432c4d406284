// Checks a followed repository out with the person's own git, which knows their logins. Nothing in it is run.
import type { Checkout, CloneRequest, Host } from "../../pkg/catena";
import { CatenaError } from "../core/errors";
import { aside } from "../model/failure";
import { run } from "../model/programs/run";
import type { System } from "../model/programs/system";

export type Git = Pick<Host, "checkOut" | "deleteCheckout">;

const CONFIGURATION = [
  "core.symlinks=false",
  "core.longpaths=true",
  // A public host must not lead to a private one.
  "http.followRedirects=false",
  "http.lowSpeedLimit=1",
  "http.lowSpeedTime=60",
].flatMap((setting) => ["-c", setting]);

const ENVIRONMENT = {
  GIT_ALLOW_PROTOCOL: "https:http:ssh:git:file",
  GIT_TERMINAL_PROMPT: "0",
  GIT_LFS_SKIP_SMUDGE: "1",
  // Inside a git hook, these would point at the vault's own repository.
  GIT_DIR: undefined,
  GIT_INDEX_FILE: undefined,
  GIT_WORK_TREE: undefined,
};

const checkouts = new Set<string>();

export function isInCheckout(path: string): boolean {
  return !path.split(/[/\\]/).includes("..") && [...checkouts].some((folder) => `${path}/`.startsWith(`${folder}/`));
}

export function nodeGit(lend: () => Promise<System>, signal?: AbortSignal): Git {
  const deleteCheckout = async (folder: string): Promise<void> => {
    if (checkouts.delete(folder)) await (await lend()).fs.rm(folder, { recursive: true, force: true, maxRetries: 3 });
  };
  return {
    deleteCheckout,
    async checkOut(request) {
      const system = await lend();
      const { fs, os, path } = system;
      const folder = (await fs.mkdtemp(path.join(os.tmpdir(), "catena-git-"))).replaceAll("\\", "/");
      checkouts.add(folder);
      let checkout: Checkout | null = null;
      try {
        return (checkout = await checkOut(request, folder, (...args) => git(system, folder, args, signal)));
      } finally {
        if (!checkout) await deleteCheckout(folder);
      }
    },
  };
}

async function checkOut(
  { address: given, branch, known }: CloneRequest,
  folder: string,
  git: (...args: string[]) => Promise<string[]>,
): Promise<Checkout | null> {
  let address = given;
  const heads = () => git("ls-remote", "--", address, ...(branch ? [branch, `${branch}^{}`] : ["HEAD"]));
  const latest = await heads().catch((error: CatenaError) => {
    // Some hosts redirect an address without the ending.
    if (!/\b30[1278]\b/.test(error.message) || given.endsWith(".git")) throw error;
    address = `${given}.git`;
    return heads();
  });
  if (latest.length === 0) {
    throw new CatenaError("not_found", branch ? `has no branch called ${branch}.` : "has no commits yet.");
  }
  if (known && latest.some((line) => line.startsWith(known))) return null;
  const options = ["--depth=1", "--no-local", "--no-tags", "--template=", ...(branch ? [`--branch=${branch}`] : [])];
  await git("clone", "--quiet", ...options, "--", address, ".");
  const [commit = ""] = await git("rev-parse", "HEAD");
  return { folder, commit: commit.trim() };
}

/** Gives the lines of its output. */
async function git(system: System, folder: string, args: string[], signal?: AbortSignal): Promise<string[]> {
  const lines: string[] = [];
  const env = { ...system.process.env, ...ENVIRONMENT };
  const onLine = (line: string): void => void lines.push(line);
  const { code, errors } = await run(system, {
    file: "git",
    args: [...CONFIGURATION, ...args],
    folder,
    env,
    signal,
    onLine,
    hasHelpers: true,
  }).catch((thrown: Error) => {
    if (thrown instanceof CatenaError) throw thrown;
    throw new CatenaError("settings", `Following a repository needs git${aside(thrown.message, {})}. Install it.`);
  });
  if (code === 0) return lines;
  const reason = errors.split("\n").find((line) => /^(fatal|error):/.test(line)) ?? errors;
  const step = 'Check the address, and that "git clone" takes it without asking for a password.';
  throw new CatenaError("unreachable", `cannot be fetched${aside(reason, {})}. ${step}`);
}
