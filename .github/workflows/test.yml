name: Test

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    steps:
      # The tests read the last release's manual from the history.
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      # The tasks take their tools from conda-forge, and on Linux the rest from apt.
      - uses: mamba-org/setup-micromamba@v2
      - if: runner.os == 'Windows'
        run: choco install ffmpeg
      - if: runner.os == 'macOS'
        run: brew install ffmpeg
      - run: cargo xtask test
      - run: cargo xtask test-browsers
