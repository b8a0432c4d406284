// Writes a GitHub Actions workflow that compiles and lints on each push.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { ModelChoice } from "../../pkg/catena";
import { CatenaError } from "../../plugin/core/errors";
import { PROVIDERS } from "../../plugin/model";
import type { Command } from "../command.mts";
import { attempt, ifPresent, replaceFile } from "../disk.mts";
import { Repository } from "../git.mts";
import { MODEL_OPTIONS } from "../settings.mts";
import { PROGRAM, workflowText } from "../workflow-text.mts";

const WORKFLOW = ".github/workflows/catena.yml";

export const workflow: Command = {
  summary: "Write a GitHub Actions workflow that compiles and lints on each push",
  options: {
    ...MODEL_OPTIONS,
    package: { value: "SPEC", help: `Have npm install this, in place of a copy of the program in ${PROGRAM}` },
    "github-wiki": { help: "Publish the pages to the repository's wiki tab" },
    force: { help: "Replace a workflow that differs" },
    "dry-run": { help: "Show the workflow, and write nothing" },
  },
  run({ flags, settings, vault, dryRun }) {
    const { root, prefix } = Repository.around(vault.root);
    const model = reachable(settings.model);
    if (settings.judge) checkJudge(settings.judge, model);
    const spec = flags.text("package");
    const text = workflowText(prefix, model, settings, { spec, githubWiki: flags.has("github-wiki") });
    const files = new Map([[WORKFLOW, Buffer.from(text)]]);
    if (!spec) files.set(PROGRAM, readFileSync(fileURLToPath(import.meta.url)));

    const current = (path: string): Buffer | undefined =>
      attempt(`read ${path}`, () => ifPresent(() => readFileSync(join(root, path))));
    const existing = current(WORKFLOW)?.toString().replaceAll("\r\n", "\n");
    if (existing === text) files.delete(WORKFLOW);
    else if (existing !== undefined && !flags.has("force") && !dryRun) {
      throw new CatenaError("conflict", `${WORKFLOW} exists and differs. See --dry-run, and replace it with --force.`);
    }
    const changes = [...files].filter(([path, bytes]) => !current(path)?.equals(bytes));
    for (const [path, bytes] of dryRun ? [] : changes) {
      attempt(`write ${path}`, () => replaceFile(join(root, path), bytes));
    }

    const changed = changes.map(([path]) => path);
    const providers = new Set([model, settings.judge ?? model].map(({ provider }) => PROVIDERS[provider]));
    const lines = [
      changed.length > 0 ? `Wrote ${changed.join(" and ")} in ${root}, for you to commit.` : "Nothing changed.",
      ...[...providers].map(
        ({ keyVariable, needsKey }) =>
          keyVariable &&
          `${needsKey ? "Save" : "If the server needs it, save"} the key as the repository secret ${keyVariable}.`,
      ),
      (settings.wiki_folder !== "wiki" || settings.raw_folder !== "raw") &&
        "Commit .obsidian/plugins/catena-wiki/data.json too: it names your folders, and holds no key.",
    ].filter((line) => typeof line === "string");
    return Promise.resolve({ json: [{ changed, workflow: text }], lines: dryRun ? text.trimEnd().split("\n") : lines });
  },
};

function reachable(model: ModelChoice | null): ModelChoice {
  if (!model)
    throw new CatenaError("settings", "No model is set for this vault. Give --model PROVIDER:NAME or builtin.");
  if (isReachable(model)) return model;
  const step = "Give a hosted model with --model, or a public address with --base-url.";
  throw new CatenaError(
    "settings",
    `GitHub's machines cannot reach ${addressOf(model) || "a model without an address"}. ${step}`,
  );
}

/** `--judge` carries no address, so a judge is at the model's or at its provider's usual one. */
function checkJudge(judge: ModelChoice, model: ModelChoice): void {
  const base_url = judge.provider === model.provider ? model.base_url : undefined;
  if (isReachable(judge) && addressOf(judge) === addressOf({ ...judge, base_url })) return;
  const message = `The workflow cannot reach the judge ${judge.name}. Give a hosted one with --judge, or --judge none.`;
  throw new CatenaError("settings", message);
}

function addressOf(model: ModelChoice): string {
  return model.base_url ?? PROVIDERS[model.provider].defaultUrl ?? "";
}

function isReachable(model: ModelChoice): boolean {
  const address = addressOf(model);
  const isLocal = /^(\w+:\/\/)?(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\])([:/]|$)/i.test(address);
  return model.provider === "builtin" || (address !== "" && !isLocal);
}
