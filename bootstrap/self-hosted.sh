#!/bin/sh
# Builds the self-hosted tools, into build/self-hosted, with the last good ones. It needs no Rust, and checks the types of the sources.

. bootstrap/shared.sh

out=build/self-hosted

for good in build/from-seed build/bootstrap none; do
  if [ -f "$good/mu" ]; then break; fi
done
[ "$good" != none ] || fail "there are no tools to build with; run 'make from-seed' on sources that work"

mkdir -p $out
make_seed $out/probe
choose_via $out/probe native qemu

build_tool "$good" $out utility || fail "$good could not build the utility"
run $out/utility embed mu/std/linux.list $out/library.subx || fail "the utility could not embed the library"
build_tool "$good" $out mu $out/library.subx || fail "$good could not build the compiler"
build_tool "$good" $out subx || fail "$good could not build the assembler"
echo "The tools are $out/mu and $out/subx, built by $good."
