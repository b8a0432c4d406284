// Lets an agent stand in for the model: each request of the core is parked until the agent's next tool call answers it.
import type { Host, ModelReply, ModelRequest } from "../../pkg/catena";
import { CatenaError } from "../../plugin/core/errors";

/** Where an operation has got to: a request that waits for the agent, or its end. */
export type Turn<Report> = { step: number; request: ModelRequest } | { report: Report };

interface Parked {
  step: number;
  resolve: (reply: ModelReply) => void;
  reject: (error: CatenaError) => void;
}

/** One operation at a time, which must make one model call at a time. Its methods must not overlap. */
export class Relay<Report> {
  private steps = 0;
  private parked: Parked | undefined;
  private running: Promise<Turn<Report>> | undefined;
  private announce: (turn: Turn<Report>) => void = () => undefined;
  private cancelled = false;

  /** The number of the step that waits for an answer. */
  get waiting(): number | undefined {
    return this.parked?.step;
  }

  start(operation: (host: Pick<Host, "complete">) => Promise<Report>): Promise<Turn<Report>> {
    this.cancelled = false;
    this.running = operation({ complete: (request) => this.park(request) }).then((report) => ({ report }));
    return this.next(this.running);
  }

  answer(step: number, text: string): Promise<Turn<Report>> {
    const { parked, running } = this;
    if (!parked || !running) throw new CatenaError("usage", "No step is waiting for an answer. Call compile first.");
    if (parked.step !== step) {
      throw new CatenaError("usage", `Step ${parked.step} is waiting, not step ${step}. Answer that one.`);
    }
    this.parked = undefined;
    parked.resolve({ text, cut_off: false, input_tokens: 0, output_tokens: 0 });
    return this.next(running);
  }

  /** Resolves once the operation has let go of the wiki. */
  async cancel(): Promise<void> {
    this.cancelled = true;
    this.parked?.reject(cancellation());
    this.parked = undefined;
    await this.running?.catch(() => undefined);
  }

  private next(running: Promise<Turn<Report>>): Promise<Turn<Report>> {
    return Promise.race([running, new Promise<Turn<Report>>((resolve) => (this.announce = resolve))]);
  }

  private park(request: ModelRequest): Promise<ModelReply> {
    if (this.cancelled) return Promise.reject(cancellation());
    return new Promise((resolve, reject) => {
      this.parked = { step: ++this.steps, resolve, reject };
      this.announce({ step: this.steps, request });
    });
  }
}

function cancellation(): CatenaError {
  return new CatenaError("cancelled", "Cancelled.");
}
