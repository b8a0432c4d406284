// Opens the first screen in a vault that has never saved a setting, which an update or a second device is not.
import type { Catena } from "../catena";
import { WELCOME, openView } from "../views/open";

export async function welcomeOnce(catena: Catena): Promise<void> {
  // Starting up reports settings that cannot be read.
  const saved = await catena.settings.load().catch(() => undefined);
  if (!saved || Object.keys(saved).length > 0) return;
  await catena.settings.update({ welcomed: true });
  if (!catena.isClosed) await openView(catena.app, WELCOME);
}
