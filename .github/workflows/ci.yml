name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  checks:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, node: '20.19' }
          - { os: ubuntu-24.04, node: 'lts/*' }
          - { os: macos-latest, node: 'lts/*' }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - name: Let bubblewrap make user namespaces
        if: runner.os == 'Linux'
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Set up micromamba, for a current nats-server
        if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v2
      # The sandbox's stories run under bubblewrap on Linux, and under sandbox-exec on macOS.
      - run: bash .ci/run
      - name: Show what the macOS sandbox refused most often
        if: failure() && runner.os == 'macOS'
        run: |
          log show --last 90m --style compact --predicate 'sender == "Sandbox"' |
            sed -nE 's/.*Sandbox: ([^(]+)\([0-9]+\) deny\([0-9]+\)/\1/p' | sort | uniq -c | sort -rn | sed -n 1,300p

  images:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/try-images
