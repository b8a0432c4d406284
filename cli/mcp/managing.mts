// The tools of `--manage`, which take things out of the wiki or decide for its owner.
import { z } from "zod";
import type { Context } from "../command.mts";
import type { AgentModel } from "./agent-model.mts";
import { page } from "./reading.mts";
import { confined, type AddTool } from "./tool.mts";
import { STEPS, compileResult, done, dry_run } from "./writing.mts";

const hints = { readOnlyHint: false, destructiveHint: true, openWorldHint: false };

export function addManagingTools(add: AddTool, context: Context, agent: AgentModel): void {
  const addManaging = <Input extends z.ZodType>(
    name: string,
    description: string,
    input: Input,
    run: (input: z.output<Input>, call: Context["call"]) => ReturnType<AgentModel["start"]>,
  ): void =>
    add(name, { description, input, hints }, (given, toolCall) => {
      agent.refuseIfWaiting();
      return agent.start(toolCall, (call) => run(given, call));
    });
  const path = (named: string): string => confined(context, named);

  addManaging(
    "resolve",
    "Settle a dispute that status lists. Every side stays on the page, and those not chosen are struck through.",
    z.object({
      page,
      id: z.string().min(1),
      side: z.number().int().min(1).optional().describe("The side to keep, counted from 1. Without it, all are kept"),
      dry_run,
    }),
    async (input, call) => done(await call("resolve", { ...input, page: path(input.page) })),
  );

  addManaging(
    "rename",
    "Rename a page, and keep the links to it.",
    z.object({ page, name: z.string().min(1), dry_run }),
    async (input, call) => done(await call("rename_page", { ...input, page: path(input.page) })),
  );

  addManaging(
    "merge",
    "Merge a page into another, with its links, aliases and citations.",
    z.object({ page, into: page, dry_run }),
    async (input, call) =>
      done(await call("merge_pages", { ...input, page: path(input.page), into: path(input.into) })),
  );

  addManaging(
    "retract",
    `Take sources out of the wiki, with everything that rested on them. Their files stay. ${STEPS}`,
    z.object({ paths: z.array(z.string().min(1)).min(1), dry_run }),
    async (input, call) => compileResult(await call("retract", { ...input, paths: input.paths.map(path) })),
  );

  addManaging(
    "undo",
    "Undo the latest operation, whoever made it. Use dry_run to see which that is.",
    z.object({ dry_run }),
    async (input, call) => done(await call("undo", input)),
  );
}
