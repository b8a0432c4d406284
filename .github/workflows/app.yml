name: Real app

on:
  push:
    branches: [main]
  pull_request:
  # Obsidian changes while the plugin does not.
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:
    inputs:
      obsidian:
        description: A public version of Obsidian, or "latest"
        default: latest

permissions:
  contents: read

concurrency:
  group: app-${{ github.ref }}
  cancel-in-progress: true

jobs:
  flows:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      # The service's downloader needs Node 22.12 or later.
      - uses: actions/setup-node@v7
        with:
          node-version: 22
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cargo/registry
            target
            .cache/obsidian
          key: app-${{ hashFiles('Cargo.lock', 'tests/app/package-lock.json') }}
      - name: Build the plugin
        run: node scripts/setup.mjs && npm run build
      - name: Install WebdriverIO, and check the specs' types
        working-directory: tests/app
        run: npm ci && npm run typecheck
      - name: Install a display and a window manager
        run: sudo apt-get update -q && sudo apt-get install -y -q xvfb herbstluftwm dzen2 x11-xserver-utils
      - name: Run the flows in Obsidian
        working-directory: tests/app
        env:
          OBSIDIAN_VERSION: ${{ inputs.obsidian }}
        run: xvfb-run --auto-servernum --server-args='-screen 0 1600x1200x24' sh -c 'herbstluftwm & npm test'
