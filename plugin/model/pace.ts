// Holds the calls to one model to as many at a time as its rate limit allows: half as many after a rejection, and
// gradually more while they succeed.

const AT_FIRST = 8;
const MOST = 64;
const paces = new Map<string, Pace>();

export function paceOf(name: string): Pace {
  const pace = paces.get(name) ?? new Pace();
  paces.set(name, pace);
  return pace;
}

export class Pace {
  private allowed = AT_FIRST;
  private running = 0;
  /** Counts the slowdowns, so that calls that were rejected together cause only one. */
  private slowdowns = 0;
  private readonly waiting = new Set<() => void>();

  /** Waits for a free place. */
  async enter(signal?: AbortSignal): Promise<Place> {
    while (this.running >= Math.floor(this.allowed)) {
      signal?.throwIfAborted();
      await this.change(signal);
    }
    this.running++;
    const { slowdowns } = this;
    const wasAlone = this.allowed < 2;
    return {
      wasAlone: () => wasAlone || (this.running === 1 && slowdowns === this.slowdowns),
      speedUp: () => {
        const step = this.slowdowns === 0 ? 1 : 1 / this.allowed;
        this.allowed = Math.min(MOST, this.allowed + step);
      },
      slowDown: () => {
        if (slowdowns !== this.slowdowns) return;
        this.slowdowns++;
        this.allowed = Math.max(1, Math.min(this.allowed, this.running) / 2);
      },
      leave: () => {
        this.running--;
        for (const wake of [...this.waiting]) wake();
      },
    };
  }

  private change(signal?: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        this.waiting.delete(wake);
        signal?.removeEventListener("abort", wake);
        resolve();
      };
      this.waiting.add(wake);
      signal?.addEventListener("abort", wake);
    });
  }
}

/** One call's place among those that run. */
export interface Place {
  /** Whether fewer calls at a time could not have helped it. */
  wasAlone(): boolean;
  speedUp(): void;
  slowDown(): void;
  leave(): void;
}
