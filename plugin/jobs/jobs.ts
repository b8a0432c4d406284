// Runs the operations that write, one at a time and in the order asked, and keeps what the last ones did.
import type { CompileReport } from "../../pkg/catena";
import { Signal } from "../signal";
import type { CoreClient } from "../worker/client";
import { toCoreError } from "../worker/protocol";
import { Job } from "./job";

/** Any part of a compile's report: every operation that writes returns at least its files. */
export interface Report extends Partial<CompileReport> {
  /** In place of the title of the job. */
  title?: string;
  /** It fetched web pages, and called no model. */
  isAboutTheWeb?: boolean;
}

export interface Summary extends Report {
  title: string;
}

export class Jobs {
  /** A job was added, moved on, or ended. */
  readonly changed = new Signal();
  /** A job has left the queue, perhaps with nothing to tell. */
  readonly ended = new Signal();
  readonly finished = new Signal<Summary>();
  /** The running job, then those that wait for it. */
  queue: Job[] = [];
  /** What the last job did, after those that ran back to back with it. Newest first. */
  recent: Summary[] = [];
  private startsAfresh = true;
  private tail: Promise<unknown> = Promise.resolve();
  private closed = false;

  constructor(private readonly core: CoreClient) {}

  get current(): Job | undefined {
    return this.queue[0];
  }

  /**
   * Never rejects: a failure is part of the summary, which people are shown.
   * `work` returns nothing when there is nothing to tell, as when a person backed out.
   */
  run(title: string, work: (job: Job) => Promise<Report | undefined>): Promise<Summary | undefined> {
    const job = new Job(title, this.core, () => this.changed.emit());
    const done = this.tail.then(() => this.perform(job, work));
    this.tail = done.catch(() => undefined);
    this.startsAfresh ||= this.queue.length === 0;
    this.queue.push(job);
    this.changed.emit();
    return done;
  }

  /** Takes a waiting job out of the queue. */
  remove(job: Job): void {
    job.cancel();
    if (job !== this.current) this.drop(job);
  }

  dismissRecent(): void {
    this.recent = [];
    this.changed.emit();
  }

  close(): void {
    this.closed = true;
    for (const job of this.queue) job.cancel();
  }

  private async perform(job: Job, work: (job: Job) => Promise<Report | undefined>): Promise<Summary | undefined> {
    let report: Report | undefined;
    try {
      if (!job.cancelled) report = await work(job);
    } catch (thrown) {
      report = { error: toCoreError(thrown, "internal") };
    }
    const summary = report && !this.closed ? { title: job.title, ...report } : undefined;
    if (summary) {
      this.recent = [summary, ...(this.startsAfresh ? [] : this.recent)];
      this.startsAfresh = false;
    }
    this.drop(job);
    if (summary) this.finished.emit(summary);
    return summary;
  }

  private drop(job: Job): void {
    this.queue = this.queue.filter((other) => other !== job);
    this.changed.emit();
    this.ended.emit();
  }
}
