#!/bin/sh
# fuzz/run.sh TARGET [SECONDS [LIBFUZZER-FLAG...]]
#
# Runs one fuzz target (subx, mu, elf or decoder), starting from the test cases. It needs cargo-fuzz and a C++ compiler.
set -eu
cd "$(dirname "$0")/.."
target=${1:?name a target: subx, mu, elf or decoder}
seconds=${2:-1200}
shift $(($# < 2 ? $# : 2))
corpus=fuzz/corpus/$target
mkdir -p "$corpus"

case $target in
  subx | mu)
    find tests/cases tests/diagnostics -name "*.$target" -exec cp {} "$corpus" \;
    set -- -dict="fuzz/$target.dict" -max_len=4096 "$@"
    ;;
  elf)
    cargo build --quiet --bin subx
    for case in tests/cases/subx/accept/*.subx; do
      for flavour in "" --strip --classic; do
        target/debug/subx build "$case" ${flavour:+"$flavour"} -o "$corpus/${case##*/}$flavour" 2> /dev/null || true
      done
    done
    set -- -max_len=4096 "$@"
    ;;
  decoder) set -- -max_len=24 "$@" ;;
esac

# A sanitizer needs a nightly toolchain, and would find little: docs/testing.md names the two `unsafe` blocks.
exec cargo fuzz run --sanitizer none --codegen-units 16 "$target" -- \
  -max_total_time="$seconds" -timeout=10 -print_final_stats=1 "$@"
