// Lets an agent stand in for the model: each request of the core waits until the agent's next tool call answers it.
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import type { Host, ModelReply, ModelRequest, Settings } from "../../pkg/catena";
import { CatenaError } from "../../plugin/core/errors";
import type { Context } from "../command.mts";
import { nodeHost } from "../host.mts";
import { texts, type ToolCall } from "./tool.mts";

/** Keeps a step within what clients take as one result. */
const STEP_CONTEXT_TOKENS = 24_000;

interface Step {
  number: number;
  request: ModelRequest;
  resolve: (reply: ModelReply) => void;
  reject: (error: CatenaError) => void;
}

interface Operation {
  cancellation: AbortController;
  result: Promise<CallToolResult>;
}

/** Runs one operation at a time. Calls of `start`, `answer` and `cancel` must not overlap. */
export class AgentModel {
  private lastNumber = 0;
  /** The requests that wait, oldest first. The agent is shown the first. */
  private steps: Step[] = [];
  private operation: Operation | undefined;
  private onStep: () => void = () => undefined;
  private progress: ToolCall["progress"] | undefined;
  /** Set while the core has the agent's settings in place of the vault's. */
  private starting: Promise<unknown> | undefined;

  constructor(
    private readonly context: Context,
    private readonly name: () => string,
  ) {}

  /** The number of the step that waits for an answer. */
  get waiting(): number | undefined {
    return this.steps[0]?.number;
  }

  refuseIfWaiting(): void {
    if (this.waiting === undefined) return;
    throw new CatenaError("busy", `Step ${this.waiting} is waiting. Call answer_step or cancel_compile first.`);
  }

  /** Starts an operation that must not take the agent for its model. */
  async underVaultSettings<Result>(operation: () => Promise<Result>): Promise<Result> {
    while (this.starting) await this.starting;
    return operation();
  }

  /** Resolves to the operation's first step, or to its result if it needs none. */
  start(toolCall: ToolCall, run: (call: Context["call"]) => Promise<CallToolResult>): Promise<CallToolResult> {
    const first = this.startAsAgent(toolCall, run);
    this.starting = first.catch(() => undefined).then(() => (this.starting = undefined));
    return first;
  }

  answer(toolCall: ToolCall, number: number, text: string): Promise<CallToolResult> {
    const [step] = this.steps;
    if (!step || !this.operation) {
      throw new CatenaError("usage", "No step is waiting for an answer. Call compile first.");
    }
    if (step.number !== number) {
      throw new CatenaError("usage", `Step ${step.number} is waiting, not step ${number}. Answer that one.`);
    }
    this.steps.shift();
    step.resolve({ text, cut_off: false, input_tokens: 0, output_tokens: 0 });
    return this.next(toolCall, this.operation);
  }

  /** Resolves once the operation has let go of the wiki. */
  async cancel(): Promise<void> {
    this.operation?.cancellation.abort();
    for (const step of this.steps.splice(0)) step.reject(cancelled());
    await this.operation?.result.catch(() => undefined);
  }

  private async startAsAgent(
    toolCall: ToolCall,
    run: (call: Context["call"]) => Promise<CallToolResult>,
  ): Promise<CallToolResult> {
    const { call, settings, vault } = this.context;
    const cancellation = new AbortController();
    const { signal } = cancellation;
    const usual = nodeHost(vault, { signal, progress: (progress) => this.progress?.(progress) });
    const name = this.name();
    const host: Host = {
      ...usual,
      complete: (request, onEvent) => {
        if (request.model.name !== name) return usual.complete(request, onEvent);
        return signal.aborted ? Promise.reject(cancelled()) : this.wait(request);
      },
    };
    await call("configure", withAgent(settings, name));
    try {
      this.operation = { cancellation, result: run((name, request) => call(name, request, host)) };
      return await this.next(toolCall, this.operation);
    } finally {
      // The operation has its own copy of the settings by now.
      await call("configure", settings);
    }
  }

  private async next({ signal, progress }: ToolCall, operation: Operation): Promise<CallToolResult> {
    const cancel = (): void => void this.cancel();
    signal.addEventListener("abort", cancel);
    this.progress = progress;
    try {
      if (signal.aborted) await this.cancel();
      const asked = new Promise<void>((resolve) => (this.onStep = resolve));
      if (this.steps.length === 0) await Promise.race([operation.result, asked]);
      const [step] = this.steps;
      return step ? describe(step) : await operation.result;
    } finally {
      signal.removeEventListener("abort", cancel);
      this.progress = undefined;
    }
  }

  private wait(request: ModelRequest): Promise<ModelReply> {
    return new Promise((resolve, reject) => {
      this.steps.push({ number: ++this.lastNumber, request, resolve, reject });
      this.onStep();
    });
  }
}

/** The judge and the caps stay. The agent's tokens are estimated, and its price is unknown, so only a judge costs money. */
function withAgent(settings: Required<Settings>, name: string): Settings {
  const model = { provider: "compatible", name, context: STEP_CONTEXT_TOKENS } as const;
  const prices = settings.max_cost > 0 ? { input_price: 0, output_price: 0 } : {};
  return { ...settings, model: { ...model, ...prices }, ask_model: null, concurrency: 1 };
}

function describe({ number, request }: Step): CallToolResult {
  const { task, system, prompt, messages = [], schema, picture } = request;
  const next = "Follow the instructions on the material below, and send the reply to answer_step.";
  const turns = messages.map(({ role, text }) => (role === "assistant" ? `You replied:\n${text}` : text));
  const result = texts(
    JSON.stringify({ step: number, task, next, schema: schema ?? undefined }),
    system,
    prompt,
    ...turns,
  );
  if (picture) result.content.push({ type: "image", data: picture.base64, mimeType: picture.media_type });
  return result;
}

function cancelled(): CatenaError {
  return new CatenaError("cancelled", "Cancelled.");
}
