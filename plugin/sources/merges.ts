// Finds the merges in the git history of a vault, and gives the versions of the notes that both sides changed. It only
// reads, and only with commands that run no filter, hook or helper of the repository's.
import type { MergeCommit, MergedFile } from "../../pkg/catena";
import type { System } from "../model/programs/system";

/** How far back to look. */
const MAX_COMMITS = 2000;
const MAX_MERGES = 100;

type Git = (args: string[], input?: string) => Promise<Uint8Array>;

/** A merge commit, or a whole rebase. */
interface Merge {
  id: string;
  /** The commit that it left the branch at. */
  result: string;
  ours: string;
  theirs: string;
}

interface History {
  /** A commit that a rebase or an amendment made has the one that it replaced as a further parent. */
  parents: Map<string, string[]>;
  /** The latest first. */
  merges: Merge[];
}

interface Change {
  path: string;
  before: string;
  after: string;
}

/** The latest first. A vault without a history, or a machine without git, has none. */
export async function mergesIn(system: System, vault: string, folder: string, known: string[]): Promise<MergeCommit[]> {
  if (!(await isInRepository(system, vault))) return [];
  const git: Git = (args, input) => output(system, vault, args, input);
  const found: MergeCommit[] = [];
  const history = await readHistory(git).catch(() => null);
  if (!history) return [];
  for (const merge of history.merges.filter(({ id }) => !known.includes(id))) {
    // A shallow clone may lack the base.
    const base = await baseOf(git, merge, history.merges).catch(() => null);
    const files = base && (await mergedFiles(git, history, merge, base, folder).catch(() => null));
    if (!files) continue;
    const [attributes = ""] = await blobs(git, files.length > 0 ? [`${merge.result}:./${folder}/.gitattributes`] : []);
    const before = (commit: string): string[] => {
      const ancestors = ancestorsOf(commit, history.parents);
      const older = history.merges.slice(history.merges.indexOf(merge) + 1);
      return older.filter(({ result }) => ancestors.has(result)).map(({ id }) => id);
    };
    found.push({ id: merge.id, attributes, files, earlier: [before(base), before(merge.ours), before(merge.theirs)] });
  }
  return found;
}

/** Asked first, since calling git on a Mac that lacks it opens a dialog. */
async function isInRepository(system: System, folder: string): Promise<boolean> {
  const { fs, path } = system;
  if (await fs.stat(path.join(folder, ".git")).catch(() => null)) return true;
  return path.dirname(folder) !== folder && isInRepository(system, path.dirname(folder));
}

async function readHistory(git: Git): Promise<History> {
  const [head, commits, moves, reverts] = await Promise.all([
    git(["rev-parse", "HEAD"]),
    git(["rev-list", `--max-count=${MAX_COMMITS}`, "--parents", "--reflog", "HEAD", "--"]),
    git(["log", "--walk-reflogs", "--branches", "--no-show-signature", "--format=%H%x09%gD%x09%gs", "--"]),
    git(["rev-list", `--max-count=${MAX_COMMITS}`, "--format=%b", "HEAD", "--"]),
  ]);
  const parents = new Map<string, string[]>();
  // By branch, the oldest first. Only the device that made a rebase has it in its reflog.
  const tips = new Map<string, string>();
  const all: Merge[] = [];
  for (const [id = "", ...own] of lines(commits).map((line) => line.split(" "))) {
    const [ours, theirs] = own;
    if (ours && theirs) all.push({ id, result: id, ours, theirs });
    parents.set(id, own);
  }
  for (const move of lines(moves).reverse()) {
    const [result = "", entry = "", reason = ""] = move.split("\t");
    const [branch = ""] = entry.split("@{");
    const old = tips.get(branch);
    const onto = /^(?!commit).*finish.*: refs\/heads\/\S+ onto (\w+)$/.exec(reason)?.[1];
    if (old && (onto || reason.startsWith("commit (amend)"))) parents.get(result)?.push(old);
    if (old && onto) all.unshift({ id: `${old} ${result}`, result, ours: onto, theirs: old });
    tips.set(branch, result);
  }
  const latestFirst = [...ancestorsOf(text(head).trim(), parents)].reverse();
  const merges = latestFirst.flatMap((commit) => all.filter(({ result }) => result === commit));
  const reverted = revertedIn(text(reverts));
  return { parents, merges: merges.filter(({ id }) => !reverted.has(id)).slice(0, MAX_MERGES) };
}

/** The commits that `git revert` took back. The log has the latest first, and a revert may be reverted too. */
function revertedIn(log: string): Set<string> {
  const reverted = new Set<string>();
  for (const [, id = "", target = ""] of log.matchAll(/^commit (\w+)\nThis reverts commit (\w+)/gm)) {
    if (!reverted.has(id)) reverted.add(target);
  }
  return reverted;
}

/** With the commit itself. Each comes after its parents. */
function ancestorsOf(commit: string, parents: History["parents"]): Set<string> {
  const [seen, ordered, path] = [new Set([commit]), new Set<string>(), [commit]];
  for (let last = path.at(-1); last; last = path.at(-1)) {
    const next = parents.get(last)?.find((parent) => !seen.has(parent));
    if (next) {
      seen.add(next);
      path.push(next);
    } else {
      ordered.add(last);
      path.pop();
    }
  }
  return ordered;
}

async function mergedFiles(
  git: Git,
  { parents }: History,
  merge: Merge,
  base: string,
  folder: string,
): Promise<MergedFile[]> {
  const ours = await changes(git, base, merge.ours, folder);
  const theirs = ours.size > 0 ? await changes(git, base, merge.theirs, folder) : ours;
  const shared = ancestorsOf(base, parents);
  const isRebase = merge.id !== merge.result;
  const replayed = isRebase ? [...ancestorsOf(merge.theirs, parents)].filter((commit) => !shared.has(commit)) : [];
  const pairs = [...ours].flatMap(([old, one]) => {
    const other = theirs.get(old);
    const path = other?.path === old ? one.path : other?.path;
    if (!other || !path || other.after === one.after) return [];
    const steps = replayed.map((commit) => `${commit}:./${other.path}`);
    return [{ path, names: [one.before, one.after, other.after, `${merge.result}:./${path}`, ...steps] }];
  });
  const texts = await blobs(
    git,
    pairs.flatMap(({ names }) => names),
  );
  return pairs.map(({ path, names }) => {
    const [base = "", ours = "", theirs = "", merged = "", ...steps] = texts.splice(0, names.length);
    const between = [...new Set(steps.flatMap((step) => step.split("\n")))].join("\n");
    return { path: path.normalize(), base, ours, theirs, merged, between };
  });
}

/** Where both devices have made the same merge there are two bases, and one of those merges stands for them. */
async function baseOf(git: Git, { ours, theirs }: Merge, all: Merge[]): Promise<string | undefined> {
  const bases = lines(await git(["merge-base", "--all", ours, theirs]));
  const joined = all.find((merge) => bases.includes(merge.ours) && bases.includes(merge.theirs));
  return joined?.result ?? bases[0];
}

/** The notes that were added, changed or renamed, by the path that each had before. */
async function changes(git: Git, from: string, to: string, folder: string): Promise<Map<string, Change>> {
  const options = ["-r", "-z", "--relative", "--find-renames", "--diff-filter=AMR"];
  const fields = text(await git(["diff-tree", ...options, from, to, "--", folder || "."])).split("\0");
  const found = new Map<string, Change>();
  while (fields.length > 1) {
    const [, , before = "", after = "", status = ""] = fields.shift()?.split(" ") ?? [];
    const old = fields.shift() ?? "";
    const path = (status.startsWith("R") && fields.shift()) || old;
    if (/^.*\.md$/.test(path)) found.set(old, { path, before, after });
  }
  return found;
}

/** The text of each object, or none where there is no such thing. */
async function blobs(git: Git, names: string[]): Promise<string[]> {
  let rest = names.length > 0 ? await git(["cat-file", "--batch=%(objectsize)"], names.join("\n")) : new Uint8Array();
  return names.map(() => {
    const start = rest.indexOf(10) + 1;
    const size = Number(text(rest.subarray(0, start)));
    const bytes = rest.subarray(start, start + (size || 0));
    rest = rest.subarray(Number.isNaN(size) ? start : start + size + 1);
    return text(bytes);
  });
}

function text(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}

function lines(bytes: Uint8Array): string[] {
  return text(bytes).split("\n").filter(Boolean);
}

function output({ childProcess, process }: System, cwd: string, args: string[], input = ""): Promise<Uint8Array> {
  // A partial clone would fetch what it lacks.
  const env = { ...process.env, GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "" };
  const all = ["--literal-pathspecs", "-c", "core.fsmonitor=false", ...args];
  return new Promise((resolve, reject) => {
    const options = { cwd, env, encoding: "buffer", maxBuffer: 1 << 28, windowsHide: true } as const;
    const child = childProcess.execFile("git", all, options, (error: Error | null, bytes) =>
      error ? reject(error) : resolve(bytes),
    );
    child.stdin?.on("error", () => undefined).end(input);
  });
}
