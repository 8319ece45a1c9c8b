#!/bin/sh
# Makes the seed, and runs each step of bootstrap/chain.kaem in the way that VIA names. See docs/bootstrap.md.
# With the argument `renew`, it rewrites bootstrap/SHA256SUMS before it checks that file.

. bootstrap/shared.sh

out=build/from-seed

# The seed's compiler checks no types, so a slip in a source may only show as a later step's crash.
blame_a_line() {
  [ -f $out/mu ] || return 0
  for tool in utility mu subx; do
    library=
    if [ $tool = mu ]; then library=$out/library.subx; fi
    run $out/mu --list bootstrap/common.list --list bootstrap/$tool.list $library -o $out/checked.subx || return 0
  done
}

mkdir -p $out
make_seed $out/seed
choose_via $out/seed native qemu

# shellcheck disable=SC2162  # a backslash joins two lines, as it does for the shell
while read step; do
  case ${1:-}:$step in
    *: | *:'#'*) continue ;;
    renew:*' bootstrap/SHA256SUMS '*) run $out/utility hash bootstrap/hashed.list bootstrap/SHA256SUMS ;;
  esac
  # shellcheck disable=SC2086  # a step is plain words
  if ! run $step; then
    echo "this step failed:" $step >&2
    case $step in
      *' bootstrap/SHA256SUMS '*) echo "If you have changed the sources, run 'make sums'." >&2 ;;
      *) blame_a_line ;;
    esac
    exit 1
  fi
done < bootstrap/chain.kaem

echo "The tools are $out/mu and $out/subx ($VIA)."
