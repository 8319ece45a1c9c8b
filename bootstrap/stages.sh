#!/bin/sh
# Builds the self-hosted tools with the Rust ones, $MU and $SUBX, then twice with themselves, into build/bootstrap.
# Fails unless all three stages are the same, and both compilers agree on every Mu program. See docs/bootstrap.md.

. bootstrap/shared.sh

out=build/bootstrap
rm -rf $out
mkdir -p $out/stage1

make_seed $out/probe
choose_via $out/probe native qemu emulator
export VIA
rm $out/probe

sh bootstrap/library.sh > $out/library.subx
for tool in mu subx; do
  # shellcheck disable=SC2046  # one word a file
  "$MU" emit $(tool_sources $tool $out/library.subx) > $out/stage1/$tool.subx
  "$SUBX" build --strip $out/stage1/$tool.subx -o $out/stage1/$tool
done
report "stage 1, by Rust" $out/stage1/mu $out/stage1/subx

build_tools $out/stage1 $out/stage2 $out/library.subx
report "stage 2, by stage 1 ($VIA)" $out/stage2/mu $out/stage2/subx
same_tools $out/stage1 $out/stage2

build_tools $out/stage2 $out/stage3 $out/library.subx
report "stage 3, by stage 2" $out/stage3/mu $out/stage3/subx
same_tools $out/stage2 $out/stage3

count=$(sh bootstrap/agree.sh $out/stage3/mu $out/agree)
report "both compilers agree on $count programs"

cp $out/stage3/mu $out/stage3/subx $out
echo "All stages are the same. The tools are $out/mu and $out/subx."
