name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-24.04
    # .ci/run installs Debian's packages, as root.
    container: node:20.20.2-bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5.0.0
        with:
          persist-credentials: false
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
