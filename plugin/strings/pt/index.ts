// The Portuguese table, written by a language model. It leans Brazilian, and serves Portugal too.
// Terms: fonte (source), citação (quote), trecho (passage), retirar (retract), rascunho (draft), lote (batch),
// divergência (dispute), ocorrência (finding), correção (fix), análise profunda (deep lint), cofre (vault).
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

export function pt(): Strings {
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
