# On a tag such as v0.3.0: builds every archive and wheel, tries each on its own system, and drafts a release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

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
          - runner: ubuntu-24.04
            targets: x86_64-unknown-linux-gnu aarch64-unknown-linux-gnu x86_64-pc-windows-gnullvm
          - runner: macos-15
            targets: aarch64-apple-darwin x86_64-apple-darwin
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup update stable && rustup default stable
      - if: github.ref_type == 'tag'
        name: The tag is the version
        run: test "v$(cargo pkgid --package flipside | sed 's/.*[#@]//')" = "$GITHUB_REF_NAME"
      - run: .ci/release dist ${{ matrix.targets }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          # Both runners make an sdist and checksums.
          path: |
            dist/flipside-*
            dist/*.whl
            ${{ runner.os == 'Linux' && 'dist/flipside_reversi-*.tar.gz' || '' }}

  test:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: windows-2025, target: x86_64-pc-windows-gnullvm }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - name: The archive
        run: |
          python -c 'import shutil, sys; shutil.unpack_archive(sys.argv[1], "unpacked")' dist/flipside-*-${{ matrix.target }}.*
          python .ci/stranger.py "$PWD"/unpacked/*/flipside*
      - name: The wheel
        run: |
          pip install numpy
          pip install --no-index --only-binary :all: --find-links dist flipside-reversi
          python .ci/stranger.py flipside
          python -c 'import flipside; assert flipside.play_match("builtin", "random", games=20, sims=50).score > 0.9'
      - run: rustup update stable && rustup default stable
      - run: cargo test --release --locked

  draft:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: |
          sha256sum flipside* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" flipside* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
