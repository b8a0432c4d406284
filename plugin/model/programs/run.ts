// Runs a program once, without a shell, and hands over its output line by line.
import { CatenaError } from "../../core/errors";
import type { System } from "./system";

/** Milliseconds of silence after which a program is given up on. */
const PATIENCE = 20 * 60_000;
/** Milliseconds that a program gets to end by itself once it is told to. */
const GRACE = 2000;

export interface Run {
  file: string;
  args: string[];
  folder: string;
  env: Record<string, string | undefined>;
  input?: string;
  signal?: AbortSignal;
  /** It starts programs of its own and leaves them running when it is ended, so they are ended with it. */
  hasHelpers?: boolean;
  /** The program is ended if this returns `"stop"` or throws. */
  onLine: (line: string) => "stop" | void;
}

export interface Exit {
  code: number | null;
  /** The end of what it wrote to stderr. */
  errors: string;
}

/** Settles only once the program has ended. */
export function run({ childProcess, process }: System, options: Run): Promise<Exit> {
  const { file, args, folder, env, input, signal, onLine } = options;
  const isGroup = Boolean(options.hasHelpers) && process.platform !== "win32";
  const cancelled = (): CatenaError => new CatenaError("cancelled", "Cancelled.");
  if (signal?.aborted) return Promise.reject(cancelled());
  return new Promise((resolve, reject) => {
    const child = childProcess.spawn(file, args, { cwd: folder, env, windowsHide: true, detached: isGroup });
    const kill = (how: "SIGTERM" | "SIGKILL"): void => {
      try {
        if (isGroup && child.pid) process.kill(-child.pid, how);
        else child.kill(how);
      } catch {
        // It has just ended.
      }
    };
    let [rest, errors, isStopping] = ["", "", false];
    let failure: Error | undefined;
    let timer: ReturnType<typeof setTimeout> | undefined;

    const after = (milliseconds: number, action: () => void): void => {
      clearTimeout(timer);
      timer = setTimeout(action, milliseconds);
    };
    const end = (code: number | null): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", cancel);
      if (failure) reject(failure);
      else resolve({ code, errors });
    };
    const stop = (reason?: Error): void => {
      if (isStopping) return;
      [isStopping, failure] = [true, reason];
      // Codex's launcher passes this signal on to the program itself, which it could not do with SIGKILL.
      kill("SIGTERM");
      after(GRACE, () => (kill("SIGKILL"), end(null)));
    };
    const cancel = (): void => stop(cancelled());
    const giveUp = (): void => stop(new CatenaError("unreachable", `${file} sent nothing for 20 min. Try again.`));
    const take = (line: string): void => {
      try {
        if (!isStopping && line.trim() && onLine(line) === "stop") stop();
      } catch (thrown) {
        stop(thrown as Error);
      }
    };

    after(PATIENCE, giveUp);
    signal?.addEventListener("abort", cancel);
    child.on("error", (error) => ((failure ??= error), end(null)));
    child.on("close", (code) => (take(rest), end(code)));
    child.stderr.setEncoding("utf8").on("data", (text: string) => (errors = (errors + text).slice(-2000)));
    child.stdout.setEncoding("utf8").on("data", (text: string) => {
      if (!isStopping) after(PATIENCE, giveUp);
      const lines = (rest + text).split("\n");
      rest = lines.pop() ?? "";
      lines.forEach(take);
    });
    // A program that ends without reading its input says why in its output.
    child.stdin.on("error", () => undefined).end(input);
  });
}
