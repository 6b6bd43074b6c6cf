name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  macos:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup target add aarch64-apple-darwin x86_64-apple-darwin
      - run: cargo xtask dist
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: target/dist

  downloads:
    needs: macos
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: rustup target add aarch64-unknown-linux-gnu x86_64-pc-windows-gnu
      - uses: actions/download-artifact@v4
        with:
          name: macos
          path: target/from-macos
      - run: cargo xtask dist target/from-macos
      - uses: actions/upload-artifact@v4
        with:
          name: downloads
          path: target/dist
