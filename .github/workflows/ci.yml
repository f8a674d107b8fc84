name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run --lint

  linux:
    name: Linux, Node ${{ matrix.node }}, ${{ matrix.user && 'ordinary user' || 'root' }}
    strategy:
      fail-fast: false
      matrix:
        node: [20, 26]
        user: ["", --user]
    runs-on: ubuntu-latest
    timeout-minutes: 45
    container:
      # Debian, whose packages .ci/packages.txt names.
      image: node:${{ matrix.node }}-bookworm
      # The sandbox tests make namespaces, and orphans need a parent that reaps them.
      options: --privileged --init
    steps:
      - uses: actions/checkout@v5
        # The upgrade tests build the last release.
        with: { fetch-depth: 0 }
      # Ubuntu's kernel denies namespaces to an ordinary user.
      - run: echo 0 >/proc/sys/kernel/apparmor_restrict_unprivileged_userns
      - run: .ci/run --node ${{ matrix.node }} ${{ matrix.user }}

  macos:
    name: macOS, Node ${{ matrix.node }}
    strategy:
      fail-fast: false
      matrix:
        node: [20, 26]
    runs-on: macos-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with: { fetch-depth: 0 }
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
      - run: brew install fish fzf htop tmux
      - run: npm test
