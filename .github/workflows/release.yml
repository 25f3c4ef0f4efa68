# A tag such as v0.1.0 builds, tries and packs the program on each platform, and drafts a release.
# Started by hand, it stops before the draft.
name: Release

on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"
  # An examiner may have no right to install Microsoft's C runtime.
  CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - name: Check that the tag, the package and the changelog name one version
        if: github.ref_type == 'tag'
        run: |
          grep -qxF "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
          grep -qxF "## ${GITHUB_REF_NAME#v}" CHANGELOG.md
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - run: .ci/run

  audit:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo install --locked cargo-audit
      - name: Look for known vulnerabilities in the dependencies
        run: cargo audit

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The program needs a C library at least as new as the one that it was built with.
          - { os: ubuntu-24.04, container: "buildpack-deps:bookworm", program: ridgeline }
          - { os: windows-latest, program: ridgeline.exe }
          - { os: macos-latest, program: ridgeline }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    env:
      PROGRAM: target/release/${{ matrix.program }}
    steps:
      - uses: actions/checkout@v7
      - name: Set up the container
        if: matrix.container
        run: |
          apt-get update
          apt-get install --yes jq xauth xvfb
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          curl --proto '=https' --fail --silent --show-error https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          echo "$HOME/.cargo/bin" >>"$GITHUB_PATH"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo build --release --locked
      - name: Run the main job
        # The Windows runner has no graphics card, so its window tries the software driver.
        run: packaging/try "$PROGRAM" ${{ runner.os == 'Windows' && '--window' || '' }}
      - run: packaging/archive "$PROGRAM" dist
      - name: Test saving, locking and renaming
        # After packing, since this builds the program again with the features that the tests turn on.
        # The shards' tests need a NATS server, which only the check has.
        if: runner.os != 'Linux'
        run: cargo test --release --locked --test it -- casework::file formats gallery --skip cluster
      - name: Make the Debian package, install it and open its window
        if: runner.os == 'Linux'
        run: |
          apt-get install --yes "$(packaging/deb "$PROGRAM" dist)"
          packaging/try /usr/bin/ridgeline --window
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.os }}
          path: dist/*
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: [check, audit, build]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          (cd dist && sha256sum ridgeline* >SHA256SUMS)
          awk -v own="## ${GITHUB_REF_NAME#v}" '/^## / { on = $0 == own; next } on' CHANGELOG.md >notes.md
          gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --notes-file notes.md
