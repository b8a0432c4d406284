// What the home view and the health view both show of lint.
import type { Finding, Severity } from "../../pkg/catena";
import type { Tone } from "./elements";

export const SEVERITY_TONES: Record<Severity, Tone> = { error: "bad", warning: "warning", info: "plain" };

export function countsBySeverity(findings: Finding[]): Record<Severity, number> {
  const counts = { error: 0, warning: 0, info: 0 };
  for (const { severity } of findings) counts[severity]++;
  return counts;
}
