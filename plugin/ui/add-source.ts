// Asks what to add: addresses, one a line, and files from outside the vault.
import { TextAreaComponent, TextComponent } from "obsidian";
import type { Catena } from "../catena";
import { t } from "../strings";
import { ask } from "./dialogs";
import { checkbox, field, hint } from "./elements";

export interface Wanted {
  addresses: string[];
  files: File[];
  full: boolean;
  skipLabels: string[];
}

export async function askSource(catena: Catena): Promise<Wanted | undefined> {
  let read: (() => Wanted) | undefined;
  const draw = (content: HTMLElement): void => {
    const addresses = new TextAreaComponent(field(content, t.add.addresses)).inputEl;
    hint(content, t.add.addressesHelp);
    const full = checkbox(content, t.add.full);
    const files = field(content, t.add.files).createEl("input", { attr: { type: "file", multiple: "" } });
    hint(content, t.add.filesHelp);
    const mail = content.createDiv();
    const labels = new TextComponent(field(mail, t.add.labels)).inputEl;
    hint(mail, t.add.labelsHelp);
    mail.hidden = true;
    files.addEventListener("change", () => {
      mail.hidden = ![...(files.files ?? [])].some(({ name }) => /mbo?x$/i.test(name));
    });
    // The dialog gives its button the focus as it opens.
    window.setTimeout(() => addresses.focus());
    read = () => ({
      addresses: addresses.value.split("\n").filter((line) => line.trim() !== ""),
      files: [...(files.files ?? [])],
      full: full.checked,
      skipLabels: labels.value.split(",").filter((label) => label.trim() !== ""),
    });
  };
  const wanted = (await ask(catena, { title: t.add.command, draw, choices: { add: t.add.action } })) && read?.();
  return wanted && wanted.addresses.length + wanted.files.length > 0 ? wanted : undefined;
}
