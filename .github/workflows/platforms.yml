# The tests on Linux, Windows and macOS. Each then replays the scenes that all three recorded, and
# must get the same hashes. This workflow has not been run yet.
name: Platforms

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

env:
  CARGO_INCREMENTAL: 0

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: cargo test --workspace --features scree-tests/models --locked --no-fail-fast

  record:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: cargo run --release --locked -p scree-platforms -- record ${{ matrix.os }}.recording
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: ${{ matrix.os }}.recording

  compare:
    needs: record
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: recordings
          merge-multiple: true
      - run: |
          for recording in recordings/*.recording; do
            echo "against $recording"
            cargo run --release --locked -p scree-platforms -- check "$recording"
          done
