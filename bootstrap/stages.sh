#!/bin/sh
# Builds the self-hosted tools with the Rust ones, $MU and $SUBX, then twice with themselves, into build/bootstrap.
# Fails unless all three stages are the same, and both compilers agree on every Mu program. See docs/bootstrap.md.

. bootstrap/shared.sh

out=build/bootstrap

# build_with_rust TOOL [FILE]
build_with_rust() {
  # shellcheck disable=SC2046  # one word a file
  "$MU" emit $(sources "$1") ${2:+"$2"} > "$out/stage1/$1.subx" &&
    "$SUBX" build --strip "$out/stage1/$1.subx" -o "$out/stage1/$1"
}

# next_stage FROM TO: the new stage must have the same SubX text and the same bytes as the one that builds it.
next_stage() {
  build_tool "$out/$1" "$out/$2" mu $out/library.subx || fail "$1 could not build the compiler"
  build_tool "$out/$1" "$out/$2" subx || fail "$1 could not build the assembler"
  for file in mu.subx subx.subx mu subx; do
    run $out/stage1/utility compare "$out/$1/$file" "$out/$2/$file" || fail "$2 is not the same as $1"
  done
  echo "$2, by $1 ($VIA), is the same."
}

rm -rf $out/stage? $out/agree
mkdir -p $out/stage1 $out/stage2 $out/stage3
make_seed $out/probe
choose_via $out/probe native qemu emulator
export VIA

build_with_rust utility || fail "Rust could not build the utility"
run $out/stage1/utility embed mu/std/linux.list $out/library.subx || fail "the utility could not embed the library"
build_with_rust mu $out/library.subx || fail "Rust could not build the compiler"
build_with_rust subx || fail "Rust could not build the assembler"
echo "stage1 is built, by Rust."

next_stage stage1 stage2
next_stage stage2 stage3

count=$(sh bootstrap/agree.sh $out/stage3/mu $out/agree)
echo "Both compilers agree on $count programs."

for tool in mu subx; do run $out/stage1/utility install $out/stage3/$tool $out/$tool; done
echo "All stages are the same. The tools are $out/mu and $out/subx."
