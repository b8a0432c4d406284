// A conversation with the wiki. The core keeps it, and the view only remembers which one it shows.
import { TextAreaComponent, type ButtonComponent, type ViewStateResult } from "obsidian";
import type { Progress } from "../../pkg/catena";
import { isEnglish, t } from "../strings";
import { button, emptyState, hint, setText, tool } from "../ui/elements";
import { drawError } from "../ui/failure";
import { ASK } from "../views/open";
import { viewOf } from "../views/view";
import { toCoreError } from "../worker/protocol";
import { drawAction } from "./action";
import { drawAnswer, drawKeptAnswer } from "./answer";
import { drawConversations } from "./conversations";
import { drawNodes } from "./nodes";
import { ScopePicker } from "./scope";
import { Work } from "./work";

/** Within this many pixels of the end, the view follows what arrives. */
const NEAR_END = 60;

export class AskView extends viewOf(ASK) {
  private readonly toolbar = this.contentEl.createDiv("catena-ask-tools");
  private readonly log = this.contentEl.createDiv({ cls: ["catena-turns", "catena-scroll"] });
  private readonly form = this.contentEl.createDiv("catena-composer");
  private readonly input = new TextAreaComponent(this.form).inputEl;
  private send: ButtonComponent | undefined;
  private allNotes: HTMLInputElement | undefined;
  private scopePicker: ScopePicker | undefined;
  private conversation: string | undefined;
  private asking: AbortController | undefined;
  private readonly work: Work = new Work(() => {
    this.send?.setButtonText(this.work.isRunning ? t.ask.stop : t.ask.send);
  });

  override async onOpen(): Promise<void> {
    const { input, catena } = this;
    tool(this.toolbar, "plus", t.ask.clear, () => this.clear());
    tool(this.toolbar, "history", t.ask.conversations.title, () => this.list());
    input.setAttrs({ rows: 2, dir: "auto", "aria-label": t.ask.question });
    this.registerDomEvent(input, "keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      this.submit();
    });
    const row = this.form.createDiv("catena-row");
    this.scopePicker = new ScopePicker(catena, row);
    const option = row.createEl("label", { cls: "catena-hint", title: t.ask.allNotesHelp });
    this.allNotes = option.createEl("input", { type: "checkbox" });
    option.appendText(t.ask.allNotes);
    this.send = button(row, t.ask.send, () => (this.work.isRunning ? this.work.stop() : this.submit())).setCta();
    this.register(() => this.asking?.abort());
    this.register(catena.jobs.finished.on(({ sources }) => this.afterJob(sources?.map(({ status }) => status))));
    this.clear();
  }

  override getState(): Record<string, unknown> {
    return { ...super.getState(), conversation: this.conversation };
  }

  override async setState(state: { conversation?: unknown } | null, result: ViewStateResult): Promise<void> {
    const id = state?.conversation;
    // Until the layout is ready the vault is still being listed, and every source would look missing.
    if (typeof id === "string" && id !== this.conversation)
      this.app.workspace.onLayoutReady(() => void this.reopen(id));
    await super.setState(state, result);
  }

  focus(): void {
    this.input.focus();
  }

  /** What is on show must not outlast a source that was retracted. */
  private afterJob(statuses: string[] = []): void {
    if (this.conversation && !this.asking && statuses.includes("retracted")) void this.reopen(this.conversation);
  }

  private setConversation(id: string | undefined): void {
    this.conversation = id;
    this.input.placeholder = id ? t.ask.followUp : t.ask.question;
    this.app.workspace.requestSaveLayout();
  }

  private clear(): void {
    this.asking?.abort();
    this.setConversation(undefined);
    this.log.empty();
    hint(emptyState(this.log, ASK.icon, t.ask.intro), t.ask.actionHint);
  }

  private async list(): Promise<void> {
    this.clear();
    this.log.empty();
    const el = this.log.createDiv("catena-conversations");
    await drawConversations(this.catena, el, (id) => this.reopen(id)).catch((thrown: unknown) =>
      drawError(this.catena, el, toCoreError(thrown, "internal")),
    );
  }

  private async reopen(id: string): Promise<void> {
    try {
      const { turns } = await this.catena.core.call("conversation", { id });
      this.log.empty();
      this.setConversation(id);
      for (const turn of turns) await drawKeptAnswer(this.catena, this.addTurn(turn.question), turn, this.work);
      this.log.lastElementChild?.scrollIntoView({ block: "start" });
    } catch (thrown) {
      this.clear();
      const error = toCoreError(thrown, "internal");
      if (error.code !== "not_found") drawError(this.catena, this.log, error);
    }
  }

  /** Returns the place of the answer. */
  private addTurn(question: string): HTMLElement {
    this.log.querySelector(":scope > :not(.catena-turn)")?.remove();
    const turn = this.log.createEl("section", { cls: "catena-turn" });
    turn.createEl("h2", { text: question, attr: { dir: "auto" } });
    return turn.createDiv();
  }

  private submit(): void {
    const question = this.input.value.trim();
    if (!question || this.asking) return;
    this.input.value = "";
    void this.respond(question, this.addTurn(question));
    this.log.scrollTop = this.log.scrollHeight;
  }

  private async respond(question: string, el: HTMLElement): Promise<void> {
    if (this.asking) return;
    const asking = (this.asking = new AbortController());
    el.empty();
    try {
      await this.work.join({ cancel: () => asking.abort() }, () => this.answer(question, el, asking.signal));
    } catch (thrown) {
      // Part of an answer can mislead, so none of it stays.
      el.empty();
      const error = toCoreError(thrown, "internal");
      if (error.code === "cancelled") hint(el, t.ask.stopped);
      else drawError(this.catena, el, error);
      button(el, t.common.tryAgain, () => this.respond(question, el));
    } finally {
      this.asking = undefined;
    }
  }

  private async answer(question: string, el: HTMLElement, signal: AbortSignal): Promise<void> {
    const { log, catena, conversation } = this;
    const draft = el.createDiv({ cls: ["catena-answer", "catena-draft"] });
    const status = el.createEl("p", { text: t.ask.searching, cls: "catena-hint", attr: { role: "status" } });
    const grow = async (markdown: string): Promise<void> => {
      const nodes = await catena.core.call("answer_nodes", { markdown });
      const follows = log.scrollHeight - log.scrollTop - log.clientHeight < NEAR_END;
      draft.empty();
      drawNodes(catena.app, draft, nodes, []);
      if (follows) log.scrollTop = log.scrollHeight;
    };
    const onProgress = (progress: Progress): void => {
      // If the core cannot draw a draft, the answer fails too, and says why.
      if (progress.step === "answer") grow(progress.message).catch(() => undefined);
      else setText(status, progress.message);
    };
    const onRetry = (message: string): void => setText(status, isEnglish ? message : t.jobs.retrying);
    const request = {
      question,
      conversation,
      keep: true,
      drafts: true,
      all_notes: this.allNotes?.checked,
      ...this.scopePicker?.limit,
    };
    const answer = await catena.core.call("ask", request, { signal, onProgress, onRetry });
    if (!el.isConnected) return;
    this.setConversation(answer.conversation ?? conversation);
    const finished = createDiv();
    if (answer.action) drawAction(catena, finished, answer.action, this.work);
    else await drawAnswer(catena, finished, answer, this.work);
    el.replaceChildren(finished);
    el.parentElement?.scrollIntoView({ block: "start" });
  }
}
