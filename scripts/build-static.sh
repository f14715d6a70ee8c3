#!/bin/sh
# Builds a grade that starts on any Linux of this machine's architecture, and prints its path.
set -eu
cd "$(dirname "$0")/.."
# With a target named, the flag leaves build scripts and macros alone, which cannot be static.
target=$(rustc -vV | sed -n 's/^host: //p')
RUSTFLAGS="-C target-feature=+crt-static" cargo build --locked --release --target "$target"
echo "${CARGO_TARGET_DIR:-$PWD/target}/$target/release/grade"
