// One operation that writes, as a person follows and steers it: its progress, its pause and the reviews it waits for.
import type { Decision, Progress, Proposal } from "../../pkg/catena";
import { cancelled, type CallOptions, type CoreClient } from "../worker/client";
import type { Calls } from "../worker/protocol";

export interface Review {
  proposal: Proposal;
  decide(decision: Decision): void;
}

export class Job {
  progress: Progress | undefined;
  /** Why the model is being waited for, until it answers. */
  delay: string | undefined;
  paused = false;
  /** Oldest first. */
  reviews: Review[] = [];
  private readonly aborter = new AbortController();
  private waiting: (() => void)[] = [];

  constructor(
    readonly title: string,
    private readonly core: CoreClient,
    private readonly onChange: () => void,
  ) {}

  get cancelled(): boolean {
    return this.aborter.signal.aborted;
  }

  async call<Name extends keyof Calls>(name: Name, request: Calls[Name]["request"]): Promise<Calls[Name]["result"]> {
    const options: CallOptions = {
      signal: this.aborter.signal,
      // A compile goes on from where it was. A second undo would undo something else.
      once: name !== "compile",
      onProgress: (progress) => this.change(() => ([this.progress, this.delay] = [progress, undefined])),
      onRetry: (message) => this.change(() => (this.delay = message)),
      onText: () => this.delay && this.change(() => (this.delay = undefined)),
      whilePaused: async () => (this.paused ? new Promise((resolve) => this.waiting.push(resolve)) : undefined),
      review: (proposal) => this.review(proposal),
    };
    try {
      return await this.core.call(name, request, options);
    } finally {
      this.change(() => (this.reviews = []));
    }
  }

  setPaused(paused: boolean): void {
    this.change(() => (this.paused = paused));
    if (!paused) for (const resume of this.waiting.splice(0)) resume();
  }

  cancel(): void {
    this.aborter.abort();
    this.reviews = [];
    this.setPaused(false);
  }

  private review(proposal: Proposal): Promise<Decision> {
    if (this.cancelled) return Promise.reject(cancelled());
    return new Promise((resolve, reject) => {
      this.aborter.signal.addEventListener("abort", () => reject(cancelled()));
      // A compile that was started again in a new worker proposes the same source again.
      const without = (): Review[] => this.reviews.filter((review) => review.proposal.source !== proposal.source);
      const decide = (decision: Decision): void => {
        this.change(() => (this.reviews = without()));
        resolve(decision);
      };
      this.change(() => (this.reviews = [...without(), { proposal, decide }]));
    });
  }

  private change(apply: () => unknown): void {
    apply();
    this.onChange();
  }
}
