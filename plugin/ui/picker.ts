// Lets a person pick one of many texts. Closing it is the same as declining.
import { SuggestModal } from "obsidian";
import type { Catena } from "../catena";
import { parentOf } from "../host/bytes";
import { nameDialog } from "./elements";
import { nameOf } from "./links";

export function pickFile(catena: Catena, placeholder: string, paths: string[]): Promise<string | undefined> {
  return pick(catena, placeholder, paths, (path, el) => {
    el.createDiv({ text: nameOf(path) });
    el.createDiv({ text: parentOf(path), cls: "suggestion-note" });
  });
}

export function pick(
  catena: Catena,
  placeholder: string,
  choices: string[],
  draw = (choice: string, el: HTMLElement): void => el.setText(choice),
): Promise<string | undefined> {
  return new Promise((resolve) => {
    const modal = new (class extends SuggestModal<string> {
      override getSuggestions(query: string): string[] {
        const words = query.toLowerCase().split(/\s+/);
        return choices.filter((choice) => words.every((word) => choice.toLowerCase().includes(word)));
      }

      override renderSuggestion(choice: string, el: HTMLElement): void {
        draw(choice, el);
      }

      override onChooseSuggestion(choice: string): void {
        resolve(choice);
      }

      override onClose(): void {
        unsubscribe();
        // Obsidian closes the list just before it reports the choice.
        queueMicrotask(() => resolve(undefined));
      }
    })(catena.app);
    const unsubscribe = catena.closing.on(() => modal.close());
    modal.setPlaceholder(placeholder);
    nameDialog(modal.modalEl, placeholder);
    modal.open();
  });
}
