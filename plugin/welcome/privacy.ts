// Says what the chosen model is sent, and where it runs.
import type { ModelChoice } from "../../pkg/catena";
import { PROVIDERS, isLoopback, isProgram } from "../model/providers";
import type { SavedSettings } from "../settings/store";
import { t } from "../strings";

/** `inCloud`: a local Ollama hands this model's calls on to its makers. */
export function whatIsSent({ model, judge, ask_model, embedding }: SavedSettings, inCloud: boolean): string {
  const words = t.welcome;
  const hasOthers = [judge, ask_model, embedding].some((other) => other && other.provider !== "builtin");
  const place = model && (inCloud ? words.placeCloud : placeOf(model));
  if (model?.provider === "builtin") return hasOthers ? words.sentOthers : words.sentNothing;
  return [place ? words.sentTo(place) : words.sentUndecided, ...(hasOthers ? [words.sentOthers] : [])].join(" ");
}

function placeOf({ provider, base_url }: ModelChoice): string | undefined {
  const { label, defaultUrl } = PROVIDERS[provider];
  if (isProgram(provider)) return t.welcome.placeProgram(label);
  let address: URL;
  try {
    address = new URL(base_url ?? defaultUrl);
  } catch {
    return undefined;
  }
  if (isLoopback(address)) return t.welcome.placeLocal(address.host);
  return base_url ? address.host : `${label} (${address.host})`;
}
