import type { CompileRequest, Estimate } from "../../pkg/catena";
import { CatenaError } from "../../plugin/core/errors";
import type { Command, Context, Outcome } from "../command.mts";
import { count, usageText } from "../format.mts";
import { reportOutcome } from "../outcomes.mts";
import { REVIEW_OPTION, wantsReview } from "../review.mts";
import { MODEL_OPTIONS } from "../settings.mts";
import { watch } from "../watch.mts";

export const compile: Command = {
  summary: "Compile files or folders into the wiki (default: what is new or changed)",
  operands: "[PATH…]",
  writes: true,
  options: {
    ...MODEL_OPTIONS,
    topic: { value: "TOPIC", help: "Compile the sources about this into a folder of its own" },
    focus: { value: "TEXT", help: "Tell the model what to stress or pass over, for this compile only" },
    upgrade: { help: "Have the model redo what builtin drafted" },
    resume: { help: "Go on with the batch that was interrupted" },
    estimate: { help: "Tell what it would cost, without calling the model" },
    watch: { help: "Keep running, and compile sources as they are added or changed" },
    settle: { value: "SECONDS", help: "With --watch, how long sources must rest first (default: 10)" },
    ...REVIEW_OPTION,
  },
  run: (context) => runCompile(context, { paths: context.operands.map(context.pathOf) }),
};

export async function runCompile(context: Context, sources: Pick<CompileRequest, "paths" | "code">): Promise<Outcome> {
  const { call, flags, settings, dryRun } = context;
  if (!settings.model) {
    const step = "Give --model PROVIDER:NAME, or --model builtin for a draft without a language model.";
    throw new CatenaError("settings", `No model is set for this vault. ${step}`);
  }
  const request = {
    ...sources,
    topic: flags.text("topic"),
    focus: flags.text("focus"),
    upgrade: flags.has("upgrade"),
    resume: flags.has("resume"),
    review: wantsReview(flags),
    dry_run: dryRun,
  };
  if (flags.has("watch")) return watch(context, request);
  if (flags.has("estimate")) return estimateOutcome(await call("estimate", request));

  const report = await call("compile", request);
  const outcome = reportOutcome(report, dryRun);
  if (report.sources.length === 0 && !report.error) {
    outcome.lines.push(`There was nothing to compile. New sources go in ${settings.raw_folder}/.`);
  }
  return outcome;
}

export function estimateOutcome(estimate: Estimate, unit = "source"): Outcome {
  const { sources, usage } = estimate;
  const total = `${count(sources.length, unit)} would take about ${usageText(usage)}.`;
  return { json: [estimate], lines: sources.length > 0 ? [...sources, total] : ["There is nothing to compile."] };
}
