// A conversation with the wiki. It lives as long as the view does: what is worth keeping is saved as a page.
import { TextAreaComponent, type ButtonComponent } from "obsidian";
import type { Turn } from "../../pkg/catena";
import { Draft } from "../core/asking";
import { isEnglish, t } from "../strings";
import { progressText } from "../strings/from-core";
import { button, emptyState, hint } from "../ui/elements";
import { drawError } from "../ui/failure";
import { ASK } from "../views/open";
import { viewOf } from "../views/view";
import { toCoreError } from "../worker/protocol";
import { drawAnswer } from "./answer";
import { changeMemory } from "./memory";

/** Within this many pixels of the end, the view follows what arrives. */
const NEAR_END = 60;

export class AskView extends viewOf(ASK) {
  private readonly log = this.contentEl.createDiv({ cls: ["catena-turns", "catena-scroll"] });
  private readonly form = this.contentEl.createDiv("catena-composer");
  private readonly input = new TextAreaComponent(this.form).inputEl;
  private send: ButtonComponent | undefined;
  private allNotes: HTMLInputElement | undefined;
  private earlier: Turn[] = [];
  private running: AbortController | undefined;

  override async onOpen(): Promise<void> {
    const { input } = this;
    input.setAttrs({ rows: 2, dir: "auto", "aria-label": t.ask.question });
    this.registerDomEvent(input, "keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      this.submit();
    });
    const row = this.form.createDiv("catena-row");
    const option = row.createEl("label", { cls: "catena-hint", title: t.ask.allNotesHelp });
    this.allNotes = option.createEl("input", { type: "checkbox" });
    option.appendText(t.ask.allNotes);
    button(row, t.ask.clear, () => this.clear());
    this.send = button(row, t.ask.send, () => (this.running ? this.running.abort() : this.submit())).setCta();
    this.register(() => this.running?.abort());
    this.clear();
  }

  focus(): void {
    this.input.focus();
  }

  private clear(): void {
    this.running?.abort();
    this.earlier = [];
    this.input.placeholder = t.ask.question;
    this.log.empty();
    hint(emptyState(this.log, ASK.icon, t.ask.intro), t.ask.memoryHint);
  }

  private submit(): void {
    const question = this.input.value.trim();
    if (!question || this.running) return;
    this.input.value = "";
    this.log.querySelector(".catena-empty")?.remove();
    const turn = this.log.createEl("section", { cls: "catena-turn" });
    turn.createEl("h2", { text: question, attr: { dir: "auto" } });
    void this.respond(question, turn.createDiv());
    this.log.scrollTop = this.log.scrollHeight;
  }

  private async respond(question: string, el: HTMLElement): Promise<void> {
    const running = (this.running = new AbortController());
    this.send?.setButtonText(t.ask.stop);
    el.empty();
    try {
      const request = await this.catena.core.call("memory_wish", { text: question });
      if (request)
        el.createEl("p", { text: await changeMemory(this.catena, request.operation, request.text, ASK.title) });
      else await this.answer(question, el, running.signal);
    } catch (thrown) {
      // A draft that broke off was never checked, so none of it stays.
      el.empty();
      const error = toCoreError(thrown, "internal");
      if (error.code === "cancelled") hint(el, t.ask.stopped);
      else drawError(this.catena, el, error);
      button(el, t.common.tryAgain, () => this.running ?? this.respond(question, el));
    } finally {
      this.running = undefined;
      this.send?.setButtonText(t.ask.send);
    }
  }

  private async answer(question: string, el: HTMLElement, signal: AbortSignal): Promise<void> {
    const { log, earlier } = this;
    const status = el.createEl("p", { text: t.ask.searching, cls: "catena-hint", attr: { role: "status" } });
    const shown = el.createEl("p", { cls: "catena-draft", attr: { dir: "auto" } });
    const draft = new Draft();
    const show = (message: string): void => {
      const follows = log.scrollHeight - log.scrollTop - log.clientHeight < NEAR_END;
      if (status.textContent !== message) status.setText(message);
      shown.setText(draft.text);
      if (follows) log.scrollTop = log.scrollHeight;
    };
    const request = { question, earlier, all_notes: this.allNotes?.checked };
    const answer = await this.catena.core.call("ask", request, {
      signal,
      onProgress: (progress) => (draft.follow(progress), show(progressText(progress))),
      onText: (delta) => (draft.add(delta), draft.text && show(t.ask.unchecked)),
      onRetry: (message) => (draft.restart(), show(isEnglish ? message : t.jobs.retrying)),
    });
    earlier.push({ question, answer: answer.answer });
    if (earlier === this.earlier) this.input.placeholder = t.ask.followUp;
    el.empty();
    drawAnswer(this.catena, el, answer);
    el.parentElement?.scrollIntoView({ block: "start" });
  }
}
