// Questions that wait for a person. Closing one is the same as declining it.
import { ConfirmationModal, TextAreaComponent, TextComponent } from "obsidian";
import type { Catena } from "../catena";
import { t } from "../strings";
import { field, hint, nameDialog } from "./elements";

export interface Question<Choice extends string> {
  title: string;
  draw(content: HTMLElement): void;
  /** A button for each. The last is the expected one. */
  choices: Record<Choice, string>;
  destructive?: boolean;
  cancel?: string;
}

export function ask<Choice extends string>(catena: Catena, question: Question<Choice>): Promise<Choice | undefined> {
  const modal = new ConfirmationModal(catena.app).setTitle(question.title);
  const choices = Object.keys(question.choices) as Choice[];
  let chosen: Choice | undefined;
  question.draw(modal.contentEl);
  for (const choice of choices) {
    modal.addButton((button) => {
      button.setButtonText(question.choices[choice]).onClick(() => void (chosen = choice));
      if (choice !== choices[choices.length - 1]) return;
      button.setCta();
      if (question.destructive) button.setDestructive();
      else button.setInitialFocus();
      modal.contentEl.addEventListener("keydown", (event) => {
        if (event.key !== "Enter" || event.isComposing || !(event.target as Element).matches("input")) return;
        event.preventDefault();
        button.buttonEl.click();
      });
    });
  }
  return untilClosed(catena, modal.addCancelButton(question.cancel ?? t.common.cancel)).then(() => chosen);
}

export interface TextQuestion {
  title: string;
  label: string;
  help: string;
  action: string;
  multiline?: boolean;
  /** What the field starts with. */
  value?: string;
  /** An empty answer is one too. */
  optional?: boolean;
}

export async function askText(catena: Catena, question: TextQuestion): Promise<string | undefined> {
  const modal = new ConfirmationModal(catena.app).setTitle(question.title);
  const label = field(modal.contentEl, question.label);
  const input: HTMLInputElement | HTMLTextAreaElement = new (question.multiline ? TextAreaComponent : TextComponent)(
    label,
  ).inputEl;
  input.value = question.value ?? "";
  hint(modal.contentEl, question.help);
  let answer: string | undefined;
  modal.addButton((button) => {
    button
      .setButtonText(question.action)
      .setCta()
      .setDisabled(!question.optional && !input.value);
    button.onClick(() => void (answer = input.value.trim()));
    input.oninput = () => void button.setDisabled(!question.optional && input.value.trim() === "");
    input.onkeydown = (event) => {
      const submits = !question.multiline || event.ctrlKey || event.metaKey;
      if (event.key !== "Enter" || event.isComposing || !submits) return;
      event.preventDefault();
      button.buttonEl.click();
    };
  });
  const closed = untilClosed(catena, modal.addCancelButton(t.common.cancel));
  input.focus();
  // A name or an instruction that is only suggested is replaced by typing.
  input.select();
  await closed;
  return answer;
}

function untilClosed(catena: Catena, modal: ConfirmationModal): Promise<void> {
  return new Promise((resolve) => {
    const unsubscribe = catena.closing.on(() => modal.close());
    modal.setCloseCallback(() => {
      unsubscribe();
      resolve();
    });
    nameDialog(modal.modalEl, modal.titleEl);
    modal.addClass("catena-modal").open();
  });
}
