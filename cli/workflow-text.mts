// The GitHub Actions workflow that `catena workflow` writes. No setting in it can be read as a command.
import type { ModelChoice, Settings } from "../pkg/catena";
import { CatenaError } from "../plugin/core/errors";
import { PROVIDERS } from "../plugin/model";

/** Where the repository keeps its copy of the command line. */
export const PROGRAM = ".github/catena.mjs";

export interface WorkflowOptions {
  /** What npm installs, in place of a copy of the program. */
  spec?: string;
  /** Publishes the pages to the repository's wiki tab. */
  githubWiki: boolean;
}

export function workflowText(
  folder: string,
  model: ModelChoice,
  settings: Required<Settings>,
  { spec, githubWiki }: WorkflowOptions,
): string {
  const { base_url, context, effort, input_price, output_price } = model;
  const given = {
    model: nameOf(model),
    "base-url": base_url,
    context,
    effort,
    judge: settings.judge ? nameOf(settings.judge) : "none",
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
  const keys = new Set(
    [model, settings.judge ?? model].flatMap(({ provider }) => PROVIDERS[provider].keyVariable ?? []),
  );
  const variables = [
    ...options.map(({ variable, value }) => `${variable}: ${value}`),
    ...[...keys].map((key) => `${key}: \${{ secrets.${key} }}`),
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
          # The history tells what a merge has brought back.
          fetch-depth: 0
      - uses: actions/setup-node@v5
        with:
          node-version: 22
${spec ? install : ""}      - name: Compile
        env:
          ${variables.join("\n          ")}
        run: |
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          ${catena} compile --vault "$VAULT" --commit ${options.map(({ option, variable }) => `--${option}="$${variable}"`).join(" ")}
      - name: Push
        # The sources that were finished are kept, even if another failed.
        if: \${{ !cancelled() }}
        run: |
          git pull --no-rebase --no-edit
          git push
      - name: Lint
        if: \${{ !cancelled() }}
        # Every finding is listed, and only an error fails the run.
        run: |
          ${catena} lint --vault "$VAULT" || test $? = 3
          ${catena} lint --vault "$VAULT" --severity error
${githubWiki ? publishStep(catena) : ""}`;
}

function nameOf({ provider, name }: ModelChoice): string {
  return provider === "builtin" ? provider : `${provider}:${name}`;
}

function publishStep(catena: string): string {
  return `      - name: Publish to the wiki tab
        if: \${{ !cancelled() && github.ref_name == github.event.repository.default_branch }}
        env:
          GH_TOKEN: \${{ github.token }}
        run: |
          tab="$RUNNER_TEMP/wiki-tab"
          git config --global credential.helper "!gh auth git-credential"
          git clone "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.wiki.git" "$tab" ||
            { echo "::error::The wiki tab has no repository yet. Make its first page by hand, and run this again."; exit 1; }
          # Of what was written by hand, only the one line that a new tab starts with is replaced.
          force=()
          if [ "$(git -C "$tab" ls-files)" = Home.md ] && [ "$(grep -c . "$tab/Home.md")" -le 1 ]; then force=(--force); fi
          ${catena} export github-wiki "$tab" --vault "$VAULT" "\${force[@]}"
          git -C "$tab" add --all
          git -C "$tab" diff --cached --quiet ||
            git -C "$tab" -c user.name="$(git config user.name)" -c user.email="$(git config user.email)" commit --message "Publish the wiki"
          git -C "$tab" push
`;
}

/** A YAML string. GitHub evaluates an expression even inside quotes. */
function quoted(text: string): string {
  if (!text.includes("${{")) return JSON.stringify(text);
  throw new CatenaError("usage", `A workflow cannot hold ${text}, which GitHub would evaluate. Use another name.`);
}
