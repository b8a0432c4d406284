// The Spanish table, written by a language model. It says "tú", and keeps to words common to Spain and Latin America.
// Terms: fuente (source), cita (quote), pasaje (passage), retirar (retract), borrador (draft), lote (batch),
// discrepancia (dispute), hallazgo (finding), arreglo (fix), análisis a fondo (deep lint), bóveda (vault).
import type { Strings } from "..";
import { ask } from "./ask";
import { commands } from "./commands";
import { common, errors, kinds, states } from "./common";
import { add, compile, retract } from "./compile";
import { core } from "./core";
import { adoption, health, pages } from "./health";
import { home } from "./home";
import { jobs, summary } from "./jobs";
import { exporting, map } from "./map";
import { history, review } from "./review";
import { search } from "./search";
import { settings } from "./settings";
import { terminal } from "./terminal";
import { welcome } from "./welcome";

export function es(): Strings {
  return {
    name: "Catena Wiki",
    add: add(),
    adoption: adoption(),
    ask: ask(),
    commands: commands(),
    common: common(),
    compile: compile(),
    core: core(),
    errors: errors(),
    exports: exporting(),
    health: health(),
    history: history(),
    home: home(),
    jobs: jobs(),
    kinds: kinds(),
    map: map(),
    pages: pages(),
    retract: retract(),
    review: review(),
    search: search(),
    settings: settings(),
    states: states(),
    summary: summary(),
    terminal: terminal(),
    welcome: welcome(),
  };
}
