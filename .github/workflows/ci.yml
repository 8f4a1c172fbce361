name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  # A run by hand builds the files of a release, and publishes nothing.
  workflow_dispatch:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: .ci/run
        env:
          # Ubuntu's own Chromium is a snap, and it has no firefox-esr.
          CHROMIUM: google-chrome
          FIREFOX: firefox

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup update --no-self-update stable
      - run: cargo test --locked --workspace

  wheel-notices:
    if: github.ref_type == 'tag' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: .ci/release wheel-notices
      - uses: actions/upload-artifact@v4
        with:
          name: notices
          path: bindings/python/LICENSE-THIRD-PARTY.txt
          if-no-files-found: error

  # Each runner builds and tries the program and the wheel for its own system. The artifact is named after the target.
  build:
    needs: wheel-notices
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, arch: x86_64, system: unknown-linux-musl }
          - { runner: ubuntu-24.04-arm, arch: aarch64, system: unknown-linux-musl }
          - { runner: windows-2025, arch: x86_64, system: pc-windows-msvc }
          - { runner: windows-11-arm, arch: aarch64, system: pc-windows-msvc }
          - { runner: macos-15-intel, arch: x86_64, system: apple-darwin }
          - { runner: macos-15, arch: aarch64, system: apple-darwin }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    env:
      TRIPLE: ${{ matrix.arch }}-${{ matrix.system }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: rustup update --no-self-update stable && rustup target add "$TRIPLE"
      - if: runner.os == 'Linux'
        run: sudo apt-get update -qq && sudo apt-get install -qq -y musl-tools
      - name: Build the program
        run: |
          cargo build --locked --release --target "$TRIPLE"
          mkdir built
          cp "target/$TRIPLE/release/$PROGRAM" built
        env:
          PROGRAM: ${{ runner.os == 'Windows' && 'damier.exe' || 'damier' }}
          RUSTFLAGS: -Ctarget-feature=+crt-static
          CC_aarch64_unknown_linux_musl: musl-gcc
      - name: Try the program
        run: built/damier perft 7 --suite tests/data/perft.txt && built/damier bench

      - uses: actions/download-artifact@v4
        with:
          name: notices
          path: bindings/python
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      # Linux builds the wheel in a container with an old glibc, which cannot run the build scripts already in target/.
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.arch }}
          manylinux: auto
          maturin-version: v1.17.0 # as in bindings/python/build-requirements.txt
          args: --release --manifest-path bindings/python/Cargo.toml --target-dir target/wheel --out built
      - name: Try the wheel
        run: |
          python -m pip install built/*.whl
          python -c 'import damier; assert damier.Engine().search(damier.Game(), depth=10).best'

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ env.TRIPLE }}
          path: built
          if-no-files-found: error

  package:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: rustup update stable
      - uses: actions/download-artifact@v4
        with:
          pattern: "*-*-*"
          path: target/built
      - run: .ci/release package target/built
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: target/dist
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag' && github.event_name == 'push'
    needs: [linux, other-systems, package]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: dist
      - name: Check that the tag names this version
        run: test -e "dist/damier-${GITHUB_REF_NAME#v}-windows-x86_64.zip"
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
