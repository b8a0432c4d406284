// What the home view and the health view both show of lint.
import type { Severity } from "../../pkg/catena";
import type { Tone } from "./elements";

export const SEVERITY_TONES: Record<Severity, Tone> = { error: "bad", warning: "warning", info: "plain" };
