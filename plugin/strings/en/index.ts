// The English table, which gives every other its type.
import { ask } from "./ask";
import { commands } from "./commands";
import { common, errors, kinds, states } from "./common";
import { add, compile, retract } from "./compile";
import { core } from "./core";
import { follow, research } from "./follow";
import { adoption, health, pages } from "./health";
import { home } from "./home";
import { jobs, summary } from "./jobs";
import { exporting, map } from "./map";
import { page } from "./page";
import { history, review } from "./review";
import { search } from "./search";
import { settings } from "./settings";
import { terminal } from "./terminal";
import { welcome } from "./welcome";

export const en = {
  name: "Catena Wiki",
  add,
  adoption,
  ask,
  commands,
  common,
  compile,
  core,
  errors,
  exports: exporting,
  follow,
  health,
  history,
  home,
  jobs,
  kinds,
  map,
  page,
  pages,
  research,
  retract,
  review,
  search,
  settings,
  states,
  summary,
  terminal,
  welcome,
};
