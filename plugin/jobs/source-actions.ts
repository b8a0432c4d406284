// The button for what the core says can be done about a source.
import type { SourceAction } from "../../pkg/catena";
import type { Catena } from "../catena";
import { t } from "../strings";
import { compileOne, upgradeOne } from "./compile";
import { retract } from "./retract";

export const SOURCE_ACTIONS: Record<SourceAction, { text: string; run(catena: Catena, path: string): unknown }> = {
  compile: { text: t.home.compile, run: compileOne },
  upgrade: { text: t.compile.upgrade, run: upgradeOne },
  retract: { text: t.home.retract, run: retract },
};
