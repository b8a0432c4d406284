// Changes the provider of one role, so that looking around loses nothing.
import type { ModelChoice, Provider } from "../../pkg/catena";
import type { Catena } from "../catena";
import { isProgram } from "../model/providers";
import type { Role } from "./provider-rows";

/** What was set for each role and provider before another was picked. */
const earlier = new Map<string, ModelChoice>();

/** `next` is the choice if nothing was set for its provider before. */
export async function switchProvider(catena: Catena, role: Role, next: ModelChoice | null): Promise<void> {
  remember(catena, role);
  if (next && isProgram(next.provider)) await catena.programs.allow(next.provider);
  // The address never carries over: one provider's key would be sent to another's server.
  await catena.settings.update({ [role]: next && (earlier.get(keyOf(role, next.provider)) ?? next) });
}

function remember({ settings }: Catena, role: Role): void {
  const before = settings.current[role];
  if (before) earlier.set(keyOf(role, before.provider), before);
}

function keyOf(role: Role, provider: Provider): string {
  return `${role}.${provider}`;
}
