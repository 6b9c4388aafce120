name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          - { platform: linux-x64, runner: ubuntu-24.04 }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm }
          - { platform: macos-x64, runner: macos-15-intel }
          - { platform: macos-arm64, runner: macos-15 }
          - { platform: windows-x64, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 20
    env:
      PLATFORM: ${{ matrix.platform }}
    steps:
      - uses: actions/checkout@v5.0.0
        with:
          persist-credentials: false
      - name: Check that the tag names this version
        run: test "$GITHUB_REF_NAME" = "v$(jq -j .version deno.json)"
      - uses: denoland/setup-deno@v2.0.3
        with:
          deno-version: 2.9.6
      - run: deno task release "$PLATFORM"
      - run: deno run -A scripts/try_binary.ts dist/release/skillrev-* --pinned
      - uses: actions/upload-artifact@v6.0.0
        with:
          name: ${{ matrix.platform }}
          path: dist/release/
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7.0.0
        with:
          path: platforms
      - name: Gather the binaries and check their sums
        run: |
          mkdir release
          mv platforms/*/skillrev-* release/
          cat platforms/*/SHA256SUMS > release/SHA256SUMS
          cd release
          sha256sum --check --strict SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" release/* --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
