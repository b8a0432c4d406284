// The control that limits a question to a folder, a topic or the open note.
import { DropdownComponent } from "obsidian";
import type { AskRequest } from "../../pkg/catena";
import type { Catena } from "../catena";
import { CatenaError } from "../core/errors";
import { t } from "../strings";
import { askText } from "../ui/dialogs";
import { pick } from "../ui/picker";

type Limit = Pick<AskRequest, "within" | "topic">;

export class ScopePicker {
  private readonly dropdown: DropdownComponent;
  /** The folder or topic that was chosen last. It has an option of its own. */
  private chosen: Limit = {};

  constructor(
    private readonly catena: Catena,
    parent: HTMLElement,
  ) {
    const { all, note, folder, topic, label } = t.ask.scope;
    this.dropdown = new DropdownComponent(parent).addOptions({ all, note, folder, topic });
    this.dropdown.onChange((value) => void this.choose(value));
    this.dropdown.selectEl.ariaLabel = label;
  }

  get limit(): Limit {
    const value = this.dropdown.getValue();
    if (value !== "note") return value === "chosen" ? this.chosen : {};
    const within = this.catena.app.workspace.getActiveFile()?.path;
    if (!within) throw new CatenaError("usage", t.ask.scope.noNote);
    return { within };
  }

  private async choose(value: string): Promise<void> {
    if (value !== "folder" && value !== "topic") return;
    const { catena, dropdown } = this;
    const words = t.ask.scope;
    const folders = catena.app.vault.getAllFolders().map(({ path }) => path);
    const name = await (value === "folder"
      ? pick(catena, words.pickFolder, folders)
      : askText(catena, { title: words.label, label: words.topicName, help: words.topicHelp, action: words.action }));
    if (!name) return void dropdown.setValue("all");
    this.chosen = value === "folder" ? { within: name } : { topic: name };
    dropdown.selectEl.querySelector('[value="chosen"]')?.remove();
    dropdown.addOption("chosen", name).setValue("chosen");
  }
}
