// What the Ask view and the command line share: following an answer as it streams.
import type { Progress } from "../../pkg/catena";

/** A model's requests for more, which are not part of its answer. */
const REQUESTS = ["OPEN:", "SEARCH:", "NOT FOUND"];

/** The answer so far, unchecked. It is only ever shown as text. */
export class Draft {
  private raw = "";
  private isAnswering = false;

  /** Each round starts afresh, and what a judge says in between is not the answer. */
  follow({ step, path }: Progress): void {
    this.isAnswering = step === "write" && path === null;
    if (this.isAnswering) this.restart();
  }

  restart(): void {
    this.raw = "";
  }

  add(delta: string): void {
    if (this.isAnswering) this.raw += delta;
  }

  /** It only grows between restarts: whatever may yet turn out to be reasoning or a request is held back. */
  get text(): string {
    const raw = this.raw.trimStart();
    if (["<thinking>", "<reasoning>", "<think>"].some((tag) => tag.startsWith(raw))) return "";
    const lines = raw.replace(/^<(think|thinking|reasoning)>[^]*?(<\/\1>\s*|$)/, "").split("\n");
    const isRequest = (line: string, at: number): boolean =>
      REQUESTS.some((start) => line.startsWith(start) || (at === lines.length - 1 && start.startsWith(line)));
    return lines.filter((line, at) => !isRequest(line, at)).join("\n");
  }
}
