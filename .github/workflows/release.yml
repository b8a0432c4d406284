# The second half of a release. It runs on the tag, so the attestation names the commit that the directory builds.
name: Release

on:
  push:
    tags: ["[0-9]+.[0-9]+.[0-9]+"]
  workflow_dispatch:

permissions: {}

concurrency: release

defaults:
  run:
    shell: bash

jobs:
  # Runs the dependencies' code, so it may write nothing.
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Refuse all but a release tag of the manifest's version
        run: |
          if [ "$GITHUB_REF" != "refs/tags/$(jq -r .version manifest.json)" ] || [ ! -f pkg/release.json ]; then
            echo '::error::Run this on a tag that "Start a release" or "npm run release:tag" made.' && exit 1
          fi
      - uses: actions/setup-node@v7
        with:
          node-version: 20
      - name: Install the Rust that built the tag
        run: |
          rust=$(jq -r .rustc pkg/release.json)
          rustup toolchain install "$rust" --profile minimal --target wasm32-unknown-unknown
          rustup default "$rust"
      - run: npm ci
      - run: npm run build
      - run: npm run release:verify
      - uses: actions/upload-artifact@v4
        with:
          name: plugin
          if-no-files-found: error
          path: |
            dist/main.js
            dist/manifest.json
            dist/styles.css

  publish:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
      id-token: write
      attestations: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: plugin
      - uses: actions/attest@v4
        with:
          subject-path: |
            main.js
            manifest.json
            styles.css
      - name: Attach the three files
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          gh release create "$GITHUB_REF_NAME" --verify-tag --title "$GITHUB_REF_NAME" --generate-notes \
            main.js manifest.json styles.css

  # Obsidian offers the version that the default branch's manifest names, so this comes last.
  announce:
    needs: publish
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.event.repository.default_branch }}
          fetch-depth: 0
      - name: Merge the tag's parent, which has the version and no wasm
        run: |
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          git merge --message "Merge release $GITHUB_REF_NAME" "refs/tags/$GITHUB_REF_NAME^"
          git push
