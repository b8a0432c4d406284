// Writes a GitHub Actions workflow that compiles and lints on each push.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { ModelChoice, Settings } from "../../pkg/catena";
import { CatenaError } from "../../plugin/core/errors";
import { PROVIDERS } from "../../plugin/model";
import type { Command } from "../command.mts";
import { attempt, ifPresent, replaceFile } from "../disk.mts";
import { Repository } from "../git.mts";
import { MODEL_OPTIONS } from "../settings.mts";

const WORKFLOW = ".github/workflows/catena.yml";
const PROGRAM = ".github/catena.mjs";

export const workflow: Command = {
  summary: "Write a GitHub Actions workflow that compiles and lints on each push",
  options: {
    ...Object.fromEntries(Object.entries(MODEL_OPTIONS).filter(([name]) => name !== "judge")),
    package: { value: "SPEC", help: `Have npm install this, in place of a copy of the program in ${PROGRAM}` },
    force: { help: "Replace a workflow that differs" },
    "dry-run": { help: "Show the workflow, and write nothing" },
  },
  run({ flags, settings, vault, dryRun }) {
    const { root, prefix } = Repository.around(vault.root);
    const model = reachable(settings.model);
    const spec = flags.text("package");
    const text = workflowText(prefix, model, settings, spec);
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
    const { keyVariable, needsKey } = PROVIDERS[model.provider];
    const lines = [
      changed.length > 0 ? `Wrote ${changed.join(" and ")} in ${root}, for you to commit.` : "Nothing changed.",
      keyVariable &&
        `${needsKey ? "Save" : "If the server needs it, save"} the key as the repository secret ${keyVariable}.`,
      (settings.wiki_folder !== "wiki" || settings.raw_folder !== "raw") &&
        "Commit .obsidian/plugins/catena-wiki/data.json too: it names your folders, and holds no key.",
    ].filter((line) => typeof line === "string");
    return Promise.resolve({ json: [{ changed, workflow: text }], lines: dryRun ? text.trimEnd().split("\n") : lines });
  },
};

function reachable(model: ModelChoice | null): ModelChoice {
  if (!model)
    throw new CatenaError("settings", "No model is set for this vault. Give --model PROVIDER:NAME or builtin.");
  const address = model.base_url ?? PROVIDERS[model.provider].defaultUrl ?? "";
  const isLocal = /^(\w+:\/\/)?(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\])([:/]|$)/i.test(address);
  if (model.provider === "builtin" || (address && !isLocal)) return model;
  const step = "Give a hosted model with --model, or a public address with --base-url.";
  throw new CatenaError(
    "settings",
    `GitHub's machines cannot reach ${address || "a model without an address"}. ${step}`,
  );
}

function workflowText(folder: string, model: ModelChoice, settings: Required<Settings>, spec?: string): string {
  const { provider, name, base_url, context, input_price, output_price } = model;
  const given = {
    model: provider === "builtin" ? provider : `${provider}:${name}`,
    "base-url": base_url,
    context,
    concurrency: settings.concurrency,
    "max-tokens": settings.max_tokens,
    "max-cost": settings.max_cost,
    "input-price": input_price,
    "output-price": output_price,
  };
  // Values reach the shell as variables, so none is ever read as a command.
  const options = Object.entries(given).flatMap(([option, value]) =>
    value ? { option, variable: option.toUpperCase().replace("-", "_"), value: quoted(String(value)) } : [],
  );
  const key = PROVIDERS[provider].keyVariable;
  const variables = [
    ...options.map(({ variable, value }) => `${variable}: ${value}`),
    ...(key ? [`${key}: \${{ secrets.${key} }}`] : []),
  ];
  const catena = spec ? "catena" : `node ${PROGRAM}`;
  const install = `      - run: npm install --global -- "$PACKAGE"
        env:
          PACKAGE: ${quoted(spec ?? "")}
`;
  return `# Compiles what is new or changed, commits the pages and lints the wiki. "catena workflow" wrote this file.
name: Catena Wiki

on:
  push:
    branches: ["**"]
  workflow_dispatch:

permissions:
  contents: write

concurrency:
  group: catena-\${{ github.ref }}

env:
  VAULT: ${quoted(`./${folder}`)}

jobs:
  wiki:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          # A run that had to wait starts from the pages that the one before it pushed.
          ref: \${{ github.ref }}
      - uses: actions/setup-node@v5
        with:
          node-version: 22
${spec ? install : ""}      - name: Compile
        env:
          ${variables.join("\n          ")}
        run: |
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          ${catena} compile --vault "$VAULT" --commit --judge none ${options.map(({ option, variable }) => `--${option}="$${variable}"`).join(" ")}
      - name: Push
        # The sources that were finished are kept, even if another failed.
        if: \${{ !cancelled() }}
        run: |
          git pull --rebase
          git push
      - name: Lint
        if: \${{ !cancelled() }}
        # Every finding is listed, and only an error fails the run.
        run: |
          ${catena} lint --vault "$VAULT" || test $? = 3
          ${catena} lint --vault "$VAULT" --severity error
`;
}

/** A YAML string. GitHub evaluates an expression even inside quotes. */
function quoted(text: string): string {
  if (!text.includes("${{")) return JSON.stringify(text);
  throw new CatenaError("usage", `A workflow cannot hold ${text}, which GitHub would evaluate. Use another name.`);
}
