#!/bin/sh
# Builds the self-hosted tools from the hex seed, with no other compiler, into build/from-seed. See docs/bootstrap.md.

. bootstrap/shared.sh

out=build/from-seed
rm -rf $out
mkdir -p $out/stage0

# assemble OUT FILE...
assemble() {
  executable=$1
  shift
  cat "$@" > "$executable.subx"
  run $out/assembler < "$executable.subx" > "$executable"
  chmod +x "$executable"
}

make_seed $out/seed
choose_via $out/seed native qemu
run $out/seed < bootstrap/seed/seed.hex > $out/seed-again || fail "the seed refused bootstrap/seed/seed.hex"
same_bytes $out/seed $out/seed-again
report "seed, by printf and by itself ($VIA)" $out/seed

run $out/seed < bootstrap/seed/assembler.hex > $out/assembler || fail "the seed refused bootstrap/seed/assembler.hex"
chmod +x $out/assembler
report "assembler, by the seed" $out/assembler

assemble $out/compiler bootstrap/seed/compiler/*.subx
report "compiler, by the assembler" $out/compiler

sh bootstrap/library.sh > $out/library.subx
for tool in mu subx; do
  # shellcheck disable=SC2046  # one word a file
  run $out/compiler $(cat mu/std/seed.list) $(sources bootstrap/common) $(sources bootstrap/$tool) > $out/stage0/$tool-code.subx
done
core="mu/std/memory.subx mu/std/report.subx mu/std/linux/runtime.subx"
# shellcheck disable=SC2086  # one word a file
{
  assemble $out/stage0/mu $out/stage0/mu-code.subx $core $out/library.subx
  assemble $out/stage0/subx $out/stage0/subx-code.subx $core
}
report "stage 0, by that compiler and assembler" $out/stage0/mu $out/stage0/subx

build_tools $out/stage0 $out/stage1 $out/library.subx
report "stage 1, by stage 0" $out/stage1/mu $out/stage1/subx

build_tools $out/stage1 $out/stage2 $out/library.subx
report "stage 2, by stage 1" $out/stage2/mu $out/stage2/subx

same_tools $out/stage1 $out/stage2
cp $out/stage2/mu $out/stage2/subx $out
echo "Stages 1 and 2 are the same. The tools are $out/mu and $out/subx."
