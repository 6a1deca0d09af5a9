# This workflow passes actionlint. It has not been run on GitHub.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    name: Linux
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/cache@v4
        with:
          path: ~/.cache/fixwright-test
          key: test-tools-${{ hashFiles('.ci/run') }}
      - name: Allow bubblewrap's user namespaces
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  # The other tests need tools that .ci/run installs only on Linux.
  macos-and-windows:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: macOS, os: macos-latest, target: darwin-arm64 }
          - { name: Windows, os: windows-latest, target: win32-x64 }
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: npm ci
      - name: Fix, prove and deliver from the command line
        run: npx vitest run --project unit test/cli/main-job.test.ts
      - name: Run the embedded model
        run: npx vitest run --project models test/models/embedded.real.ts
      - name: Install the command line
        run: npx vitest run --project slow test/cli/install.slow.ts
      - name: Package the extension
        run: node .ci/package/package.mjs --target ${{ matrix.target }}
