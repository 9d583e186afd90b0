name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - name: Install and build
        id: build
        run: npm ci
      # Each of the three runs even if an earlier one fails, so that one run shows all that is wrong on a system.
      - name: The demo merges
        run: node dist/vibe.js demo
        env:
          VIBE_DATA_DIR: ${{ runner.temp }}/vibe
      - name: Pure tests
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        run: npx vitest run --project pure
      - name: Engine tests
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        run: npx vitest run --project engine
