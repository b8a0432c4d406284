// Notices that go when the plugin does.
import { Notice } from "obsidian";
import type { Catena } from "../catena";

const SHORT = 6000;

/** Stays until it is clicked, if `duration` is 0. Returns what hides it. */
export function notify(catena: Catena, content: string | ((el: HTMLElement) => void), duration = SHORT): () => void {
  const body = createDiv({ cls: "catena-notice", attr: { role: "status" } });
  if (typeof content === "string") body.setText(content);
  else content(body);
  const notice = new Notice(
    createFragment((fragment) => fragment.append(body)),
    duration,
  );
  const hide = (): void => {
    unsubscribe();
    notice.hide();
  };
  const unsubscribe = catena.closing.on(hide);
  return hide;
}
