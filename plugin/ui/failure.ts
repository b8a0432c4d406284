// A failure, with the way to the settings where they can mend it.
import type { CoreError, ErrorCode } from "../../pkg/catena";
import type { Catena } from "../catena";
import { openSettings } from "../settings/open";
import { t } from "../strings";
import { errorText } from "../strings/from-core";
import { button, hint, problem } from "./elements";

const MENDED_IN_SETTINGS: ErrorCode[] = ["settings", "auth", "unknown_model", "unreachable", "budget"];

/** No setting mends a web page that cannot be reached, although a model's server fails with the same code. */
export function drawError(catena: Catena, parent: HTMLElement, error: CoreError, isAboutTheWeb = false): void {
  if (error.code === "cancelled") return void hint(parent, errorText(error));
  const box = problem(parent, errorText(error));
  if (isAboutTheWeb && error.code === "unreachable") return;
  if (MENDED_IN_SETTINGS.includes(error.code)) button(box, t.common.openSettings, () => openSettings(catena));
}
