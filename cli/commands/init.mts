import type { Command } from "../command.mts";
import { changedOutcome } from "../outcomes.mts";

export const init: Command = {
  summary: "Set up the wiki's schema, index and log",
  writes: true,
  options: {
    language: { value: "CODE", help: "The language of the schema and of the pages: en, de, es, fr, ja, pt or zh" },
    template: { value: "NAME", help: "Start from a schema for research, reading, project or codebase" },
  },
  async run({ call, dryRun, flags }) {
    const language = flags.text("language");
    const changed = await call("init", { language, template: flags.text("template"), dry_run: dryRun });
    const outcome = changedOutcome(changed, dryRun);
    const { raw, schema } = await call("places", {});
    if (language && !changed.changed.includes(schema)) {
      outcome.lines.push(`${schema} exists, and its property "language" sets the wiki's language.`);
    }
    if (!dryRun) outcome.lines.push(`Put sources in ${raw}/, then run "catena compile".`);
    return outcome;
  },
};
