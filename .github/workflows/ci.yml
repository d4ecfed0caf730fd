# Tests and builds each platform on a machine of that platform. A tag such as v1.2.3 gives the build its version.
name: CI

on:
  push:
    branches: [main]
    tags: ["v[0-9]*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  platform:
    name: ${{ matrix.platform }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          # A program that is linked on an older Linux runs on more systems.
          - { platform: linux/amd64, runner: ubuntu-22.04 }
          - { platform: linux/arm64, runner: ubuntu-22.04-arm }
          - { platform: darwin/amd64, runner: macos-15-intel }
          - { platform: darwin/arm64, runner: macos-15 }
          - { platform: windows/amd64, runner: windows-2025 }
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v5
        with:
          node-version: 22

      - name: Test
        if: runner.os != 'Windows'
        run: go test ./...
      - name: Test on Windows
        if: runner.os == 'Windows'
        run: |
          go install .
          go test -skip "$(e2e/windows/skips)" ./...

      - name: Install zip
        if: runner.os == 'Windows'
        run: choco install zip --no-progress
      - name: Build the release
        env:
          PLATFORMS: ${{ matrix.platform }}
        run: |
          if [[ $GITHUB_REF_TYPE == tag ]]; then scripts/release "${GITHUB_REF_NAME#v}"; else scripts/release; fi
          grep "with the grammars" dist/BUILDS.txt
      - uses: actions/upload-artifact@v4
        with:
          name: build-${{ matrix.runner }}
          path: dist
          if-no-files-found: error

  release:
    needs: platform
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: builds
      - name: Put the platforms together
        run: |
          mkdir dist
          for build in builds/*; do cp "$build"/mentionls-* dist; done
          cat builds/*/BUILDS.txt >dist/BUILDS.txt
          cd dist
          sha256sum BUILDS.txt mentionls-* >SHA256SUMS
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: dist
