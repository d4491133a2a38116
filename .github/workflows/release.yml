# Builds the installers and keeps them with the run. It publishes nothing, and has never been run.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  bundle:
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: linux, os: ubuntu-24.04 }
          - { system: windows, os: ubuntu-24.04 }
          - { system: macos, os: macos-latest }
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
        with:
          python-version: "3.11"
      - run: .ci/bundle --system ${{ matrix.system }}
      - uses: actions/upload-artifact@v4
        with:
          name: Sightwalk-${{ matrix.system }}
          path: dist/Sightwalk-*
          compression-level: 0
          if-no-files-found: error
