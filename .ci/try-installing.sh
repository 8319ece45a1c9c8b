#!/usr/bin/env bash
# Installs the toolchain in each of the three ways, and uses each copy far from the checkout.
set -euo pipefail
cd "$(dirname "$0")/.."
checkout=$PWD
target=${CARGO_TARGET_DIR:-$checkout/target}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# What `cargo install` can get wrong is a missing file, which shows without optimizing. One target folder builds the
# dependencies once. Cargo would take its build of one copy for a build of the next, so those are removed.
install_afresh() (
  export CARGO_TARGET_DIR=$target/installing CARGO_PROFILE_DEV_OPT_LEVEL=0
  cargo clean -p subx -p mu-compiler -p mu-toolchain
  cargo install --debug "$@"
)

try_commands_in() (
  cd "$(mktemp -d -p "$scratch")"
  printf '%s\n' 'fn main -> _/ebx: int {' '  print-string 0/screen, "hello from Mu"' '  return 0' '}' > hello.mu
  printf '%s\n' '== code' 'Entry:' '  (print-string 0 "hello from SubX")' '  (exit 0)' > hello.subx
  "$1/bin/mu" build hello.mu
  [ "$("$1/bin/mu" run hello)" = 'hello from Mu' ]
  [ "$("$1/bin/subx" run --std hello.subx)" = 'hello from SubX' ]
  echo "the commands in $1 work"
)

make install PREFIX="$scratch/by-make"
for file in man/man1/mu.1 man/man1/subx.1 bash-completion/completions/mu.bash doc/mu-toolchain/docs/tutorial.md; do
  [ -s "$scratch/by-make/share/$file" ]
done
try_commands_in "$scratch/by-make"

install_afresh --locked --root "$scratch/from-git" --git "file://$checkout" mu-toolchain
try_commands_in "$scratch/from-git"

# The packages are verified by installing them. The patches stand in for the registry that would hold the libraries.
cargo package --locked --workspace --no-verify
package_id=$(cargo pkgid mu-toolchain)
version=${package_id##*[@#]}
for name in subx mu-compiler mu-toolchain; do
  tar -xmf "$target/package/$name-$version.crate" -C "$scratch"
  for file in LICENSE-APACHE LICENSE-MIT README.md; do cmp $file "$scratch/$name-$version/$file"; done
done
install_afresh --root "$scratch/from-packages" --path "$scratch/mu-toolchain-$version" \
  --config "patch.crates-io.subx.path='$scratch/subx-$version'" \
  --config "patch.crates-io.mu-compiler.path='$scratch/mu-compiler-$version'"
try_commands_in "$scratch/from-packages"
