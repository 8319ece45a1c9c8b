#!/bin/sh
# tests/e2e/generated/coverage.sh [TEST]
#
# Prints which share of the optimizer's and the translator's lines the generated programs reach, and writes the lines
# with their counts to target/coverage/lines.txt. It needs llvm-cov and llvm-profdata of the LLVM in `rustc -vV`.
set -eu

# Cargo runs this script again in place of rustc, which lets it instrument one crate alone.
if [ -n "${RUSTC_WORKSPACE_WRAPPER-}" ]; then
  case ${CARGO_PKG_NAME-} in
    mu-compiler) exec "$@" -C instrument-coverage ;;
    *) exec "$@" -C link-arg=-Wl,-u,__llvm_profile_runtime ;;
  esac
fi

cd "$(dirname "$0")/../../.."
out=$PWD/target/coverage
export LLVM_PROFILE_FILE="$out/profiles/%m.profraw"
tests=$(RUSTC_WORKSPACE_WRAPPER=$PWD/tests/e2e/generated/coverage.sh \
  cargo test --target-dir "$out" --test e2e --no-run --message-format json-render-diagnostics |
  sed -n 's/.*"executable":"\([^"]*e2e-[^"]*\)".*/\1/p')
rm -rf "$out/profiles"
status=0
"$tests" "${1:-generated::optimized_programs_agree}" --nocapture || status=$?
llvm-profdata merge "$out"/profiles/* -o "$out/run.profdata"
set -- "$tests" -instr-profile "$out/run.profdata" --sources mu/src/optimize mu/src/translate
llvm-cov show "$@" > "$out/lines.txt"
llvm-cov report "$@" | awk '$8 ~ /^[0-9]+$/ { printf "%-45s %5d lines %4d missed %8s\n", $1, $8, $9, $10 }'
exit "$status"
