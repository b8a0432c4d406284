// What the view's Stop button stops: the question, and every job that was started from an answer.

interface Cancellable {
  cancel(): void;
}

export class Work {
  private readonly running = new Set<Cancellable>();

  constructor(private readonly onChange: () => void) {}

  get isRunning(): boolean {
    return this.running.size > 0;
  }

  /** Has `stop` cancel the task for as long as `run` takes. */
  async join<Result>(task: Cancellable, run: () => Promise<Result>): Promise<Result> {
    this.running.add(task);
    this.onChange();
    try {
      return await run();
    } finally {
      this.running.delete(task);
      this.onChange();
    }
  }

  stop(): void {
    for (const task of this.running) task.cancel();
  }
}
