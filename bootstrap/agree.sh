#!/bin/sh
# agree.sh COMPILER FOLDER: gives every Mu program in the repository to $MU and to the self-hosted COMPILER, and prints how many there are.
# Both must write the same text, or refuse the same file and line. FOLDER is for scratch files.

. bootstrap/shared.sh

compiler=$1
out=$2
mkdir -p "$out"
printf 'fn main -> _: int {\n  return 0\n}\n' > "$out/main.mu"

# One program a line. A folder with a main.mu is one program, and the library's tests borrow a `main`.
programs() {
  for folder in editors docs examples mu/std tests; do
    if [ -d $folder ]; then find $folder -name '*.mu'; fi
  done | sort | while read -r file; do
    case $file in
      mu/std/*-test.mu) echo "$file $out/main.mu" ;;
      mu/std/*) ;;
      # Only Rust builds for a bare PC.
      examples/fractal/* | */pc/*) ;;
      */main.mu) echo "${file%/*}"/*.mu ;;
      *) [ -f "${file%/*}/main.mu" ] || echo "$file" ;;
    esac
  done
}

# Sets `place` to the FILE:LINE of the first error in a file of messages, or to nothing if that error has no line.
find_place() {
  place=
  in_error=
  while read -r first second _; do
    case $first in
      error*) in_error=yes ;;
      warning*) [ -z "$in_error" ] || return 0 ;;
      '-->') if [ "$in_error" ]; then place=${second%:*} && return 0; fi ;;
      *:[0-9]*:) if [ "$second" = error: ]; then place=${first%:} && return 0; fi ;;
    esac
  done < "$1"
}

# compare SCRATCH FILE...: SCRATCH is new each time, because overwriting a file can wait for the disk.
compare() {
  rust=$1-rust
  own=$1-self-hosted
  shift
  rust_status=0
  own_status=0
  "$MU" emit "$@" > "$rust.subx" 2> "$rust.errors" || rust_status=$?
  run "$compiler" "$@" > "$own.subx" 2> "$own.errors" || own_status=$?
  case $rust_status,$own_status in
    0,0) cmp -s "$rust.subx" "$own.subx" || fail "$*: the compilers write different text:
$(diff "$rust.subx" "$own.subx" | head -n 8)" ;;
    1,1)
      find_place "$rust.errors"
      rust_place=$place
      find_place "$own.errors"
      [ "$place" = "$rust_place" ] || fail "$*: Rust refuses '$rust_place', but the self-hosted compiler refuses '$place'"
      ;;
    *)
      cat "$rust.errors" "$own.errors" >&2
      fail "$*: Rust exits with $rust_status, and the self-hosted compiler with $own_status"
      ;;
  esac
}

programs > "$out/programs"
jobs=$(nproc 2> /dev/null || echo 2)
job=0
workers=
while [ $job -lt "$jobs" ]; do
  (
    turn=0
    while read -r files; do
      # shellcheck disable=SC2086  # one word a file
      if [ $((turn % jobs)) = $job ]; then compare "$out/$turn" $files < /dev/null; fi
      turn=$((turn + 1))
    done < "$out/programs"
  ) &
  workers="$workers $!"
  job=$((job + 1))
done

status=0
for worker in $workers; do wait "$worker" || status=1; done
[ $status = 0 ] || exit 1
echo $(($(wc -l < "$out/programs")))
rm "$out"/*.subx "$out"/*.errors
