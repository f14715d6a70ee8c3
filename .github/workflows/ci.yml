name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup default stable
      - run: cargo fmt --check
      - run: cargo clippy --locked --all-targets -- --deny warnings
      - run: cargo test --locked
      - name: Build the wheel and the binary
        run: pipx run maturin build --release --out dist && cp "target/release/grade${SUFFIX}" dist/
        env:
          SUFFIX: ${{ runner.os == 'Windows' && '.exe' || '' }}
      - uses: actions/upload-artifact@v4
        with:
          name: grade-${{ runner.os }}
          path: dist

  static:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup default stable
      - name: Build the static binary, the completions and the manual pages
        run: |
          mkdir -p dist/completions
          cp "$(scripts/build-static.sh)" dist/
          dist/grade man --out dist/man
          for shell in bash zsh fish powershell; do
            dist/grade completions "$shell" > "dist/completions/grade.$shell"
          done
      - uses: actions/upload-artifact@v4
        with:
          name: grade-linux-static
          path: dist
