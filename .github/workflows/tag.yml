# The first half of a release: the version commit, every check, and the tag that carries the wasm.
# The branch is left alone, so that its manifest never names a release that does not exist.
name: Start a release

on:
  workflow_dispatch:
    inputs:
      version:
        description: The version to release, as x.y.z
        required: true

permissions: {}

concurrency: start-a-release

defaults:
  run:
    shell: bash

jobs:
  tag:
    runs-on: ubuntu-24.04
    timeout-minutes: 75
    permissions:
      contents: write
      actions: write
    env:
      VERSION: ${{ inputs.version }}
    steps:
      - name: Refuse any branch but the default one
        if: github.ref != format('refs/heads/{0}', github.event.repository.default_branch)
        run: echo "::error::Start a release from the default branch." && exit 1
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
      - name: Commit the version
        run: |
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          if [ -n "$(git tag --list -- "$VERSION")" ]; then
            echo "::error::That version already has a tag." && exit 1
          fi
          # The first release has the version that the manifest already names.
          if [ "$VERSION" != "$(jq -r .version manifest.json)" ]; then
            node scripts/release/version.mjs "$VERSION"
            git commit --all --message "Release $VERSION"
          fi
      - run: .ci/run
      - run: npm run release:tag
      # A push with this token starts no workflow, so the release is started by name.
      - name: Push the tag, and release it
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh auth setup-git
          git push origin "refs/tags/$VERSION"
          gh workflow run release.yml --ref "$VERSION"
