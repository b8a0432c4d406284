// Every command, in the order of the help. A new one is a file in commands/ and a line here.
import type { Command } from "./command.mts";
import { adopt } from "./commands/adopt.mts";
import { add } from "./commands/add.mts";
import { agents } from "./commands/agents.mts";
import { code } from "./commands/code.mts";
import { ask } from "./commands/ask.mts";
import { compile } from "./commands/compile.mts";
import { conversations } from "./commands/conversations.mts";
import { correct } from "./commands/correct.mts";
import { exportWiki } from "./commands/export.mts";
import { follow, refresh, unfollow } from "./commands/follow.mts";
import { graph, path } from "./commands/graph.mts";
import { evaluate } from "./commands/eval.mts";
import { history } from "./commands/history.mts";
import { index } from "./commands/index.mts";
import { init } from "./commands/init.mts";
import { links } from "./commands/links.mts";
import { dismiss, lint } from "./commands/lint.mts";
import { mcp } from "./commands/mcp.mts";
import { compare, create, merge, rebuild, rename, revise, split } from "./commands/pages.mts";
import { passages } from "./commands/passages.mts";
import { forget, memory, remember } from "./commands/memory.mts";
import { research } from "./commands/research.mts";
import { resolve } from "./commands/resolve.mts";
import { retract } from "./commands/retract.mts";
import { review } from "./commands/review.mts";
import { search } from "./commands/search.mts";
import { spend } from "./commands/spend.mts";
import { status } from "./commands/status.mts";
import { undo } from "./commands/undo.mts";
import { workflow } from "./commands/workflow.mts";

export const COMMANDS: Record<string, Command> = {
  init,
  adopt,
  add,
  follow,
  unfollow,
  refresh,
  research,
  compile,
  code,
  status,
  ask,
  conversations,
  remember,
  forget,
  memory,
  eval: evaluate,
  search,
  links,
  passages,
  review,
  retract,
  resolve,
  correct,
  lint,
  dismiss,
  rename,
  merge,
  split,
  create,
  rebuild,
  revise,
  compare,
  graph,
  path,
  export: exportWiki,
  history,
  spend,
  undo,
  index,
  mcp,
  agents,
  workflow,
};
