import { adoptWiki } from "../jobs/adopt";
import { hasModel } from "../jobs/compile";
import { deepLint, fix } from "../jobs/lint";
import { t } from "../strings";
import { HEALTH, openView } from "../views/open";
import type { Command } from "./command";

export const openHealth = {
  id: "lint",
  name: t.health.open,
  icon: HEALTH.icon,
  run: (catena) => openView(catena.app, HEALTH),
} satisfies Command;

export const fixSafe = {
  id: "lint-fix",
  name: t.health.fixAll,
  icon: "wrench",
  run: (catena) => fix(catena, t.health.fixAll, { fix: true }),
} satisfies Command;

export const lintDeep = {
  id: "lint-deep",
  name: t.health.deep,
  icon: "microscope",
  async run(catena) {
    if (!(await hasModel(catena))) return;
    await openView(catena.app, HEALTH);
    await deepLint(catena);
  },
} satisfies Command;

export const adopt = {
  id: "adopt",
  name: t.adoption.command,
  icon: "folder-input",
  async run(catena) {
    if (await adoptWiki(catena)) await openView(catena.app, HEALTH);
  },
} satisfies Command;
