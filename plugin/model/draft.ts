// One attempt's reply while it arrives, so that what was paid for is known even if the attempt fails.
import type { ModelReply, ToolCall } from "../../pkg/catena";
import type { Connection } from "./types";

export type Listener = Pick<Connection, "onEvent" | "onText">;
export type TokenCounts = Omit<ModelReply, "text" | "cut_off" | "calls" | "replay">;

export class Draft {
  text = "";
  reasoning = "";
  calls: ToolCall[] = [];
  /** What the provider wants back with the results of the calls. */
  replay: unknown;
  /** Why the reply ended, in the provider's own word; none if the stream just stopped. */
  finish: string | undefined;
  /** Set where the model or a filter declined, to its explanation. */
  refused: string | undefined;
  /** The provider has taken the request, and so charges for it. */
  isAccepted = false;
  tokens: TokenCounts = { input_tokens: 0, output_tokens: 0 };

  constructor(private readonly listener: Listener) {}

  addText(delta: string): void {
    this.text += delta;
    if (!delta || this.refused !== undefined) return;
    this.listener.onText?.(delta);
    this.listener.onEvent?.({ type: "text", text: this.text });
  }

  /** Tells the core that this attempt was paid for and gave no reply. */
  reportLost(): void {
    const output_tokens = Math.max(this.tokens.output_tokens, roughTokens(this.text + this.reasoning));
    this.listener.onEvent?.({ type: "lost", input_tokens: this.tokens.input_tokens, output_tokens });
  }

  toReply(isCutOff: boolean): ModelReply {
    return {
      text: this.text,
      cut_off: isCutOff,
      ...this.tokens,
      reasoning_tokens: this.tokens.reasoning_tokens || roughTokens(this.reasoning),
      ...(this.calls.length > 0 && { calls: this.calls, replay: JSON.stringify(this.replay) }),
    };
  }
}

function roughTokens(text: string): number {
  return Math.ceil(text.length / 4);
}

/** `undefined` for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
