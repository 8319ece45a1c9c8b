#!/bin/sh
# fuzz/run.sh TARGET [SECONDS [LIBFUZZER-FLAG...]]
#
# Runs one fuzz target (subx, mu, elf or decoder), starting from the repository's programs. It needs a C++ compiler.
set -eu
cd "$(dirname "$0")/.."
target=${1:?name a target: subx, mu, elf or decoder}
seconds=${2:-1200}
shift $(($# < 2 ? $# : 2))
corpus=fuzz/corpus/$target
mkdir -p "$corpus" "fuzz/artifacts/$target"

# Copies each source file in the target's language to the corpus, named for its whole path.
add_sources() {
  git ls-files "*.$target" | while read -r file; do
    cp "$file" "$corpus/$(echo "$file" | tr / -)"
  done
}

case $target in
  subx)
    add_sources
    set -- -dict=fuzz/subx.dict -max_len=4096 "$@"
    ;;
  mu)
    add_sources
    # A program of several files gets past the checker only when it is whole.
    git ls-files 'examples/*.mu' | cut -d/ -f2 | uniq | while read -r example; do
      cat "examples/$example"/*.mu > "$corpus/$example"
    done
    set -- -dict=fuzz/mu.dict -max_len=40000 -entropic_scale_per_exec_time=1 "$@"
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

# libFuzzer needs only these counters. A sanitizer needs a nightly toolchain, and would find little in safe Rust.
counters="-C passes=sancov-module"
for option in level=4 inline-8bit-counters pc-table trace-compares; do
  counters="$counters -C llvm-args=-sanitizer-coverage-$option"
done
# With a target named, the build scripts do without them.
host=$(rustc --print host-tuple)
RUSTFLAGS=$counters cargo build --release --manifest-path fuzz/Cargo.toml --target "$host" --bin "$target"
exec "fuzz/target/$host/release/$target" -artifact_prefix="fuzz/artifacts/$target/" \
  -max_total_time="$seconds" -timeout=10 -print_final_stats=1 "$@" "$corpus"
