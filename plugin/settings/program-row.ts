// The row of the settings that says where an agent program is on this device.
import type { Setting } from "obsidian";
import type { Catena } from "../catena";
import { PROVIDERS, type Program } from "../model/providers";
import { t } from "../strings";

export function renderProgramPath({ programs, settings }: Catena, setting: Setting, program: Program): void {
  const result = setting.descEl.createDiv({ cls: "catena-result", attr: { role: "status", "data-state": "bad" } });
  setting.addText((text) => {
    text.inputEl.setAttr("aria-label", t.settings.programPath);
    text.setValue(programs.path(program)).onChange((path) => {
      programs.setPath(program, path);
      result.empty();
      settings.changed.emit();
    });
    const find = async (): Promise<void> => {
      programs.setPath(program, "");
      await programs.allow(program);
      text.setValue(programs.path(program));
      settings.changed.emit();
      result.setText(programs.path(program) ? "" : t.settings.programNotFound(PROVIDERS[program].label));
    };
    setting.addButton((button) => button.setButtonText(t.settings.findProgram).onClick(find));
  });
}
