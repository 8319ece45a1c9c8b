# shellcheck shell=sh
# What the bootstrap's scripts share. They run from the root of the repository, and need only sh, cmp and coreutils.

set -eu
export LC_ALL=C

fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

# sources FOLDER: its Mu files without the tests, in the order that the seed's compiler needs.
sources() {
  for wanted in types others; do
    for file in "$1"/*.mu "$1"/*/*.mu; do
      case $file in
        *-test.mu) continue ;;
        */types.mu | *-types.mu) kind=types ;;
        *) kind=others ;;
      esac
      if [ -f "$file" ] && [ "$kind" = $wanted ]; then echo "$file"; fi
    done
  done
}

# tool_sources TOOL LIBRARY: the files of `mu` or `subx`. Only the compiler carries the library's text.
tool_sources() {
  sources bootstrap/common
  sources "bootstrap/$1"
  if [ "$1" = mu ]; then echo "$2"; fi
}

# make_seed OUT: turns the seed's hex into an executable, with the shell alone.
make_seed() {
  tr -d '\r' < bootstrap/seed/seed.hex | while read -r line; do
    for byte in ${line%%#*}; do
      printf '%b' "\\0$((0x$byte / 64))$((0x$byte / 8 % 8))$((0x$byte % 8))"
    done
  done > "$1"
  chmod +x "$1"
}

# run PROGRAM ARGUMENT...: runs an i386 program in the way that VIA names.
run() {
  case $VIA in
    native) "$@" ;;
    qemu) qemu-i386 "$@" ;;
    emulator)
      program=$1
      shift
      "${SUBX:-subx}" run --via emulator "$program" -- "$@"
      ;;
    *) fail "VIA is '$VIA', but must be native, qemu or emulator" ;;
  esac
}

# choose_via SEED WAY...: unless VIA is set, sets it to the first way in which the seed runs.
choose_via() {
  [ -z "${VIA:-}" ] || return 0
  probe=$1
  shift
  for VIA; do
    if [ "$({ echo 6f 6b | run "$probe"; } 2> /dev/null)" = ok ]; then return 0; fi
  done
  fail "this host cannot run i386 programs; install qemu-i386 (Debian's package is qemu-user)"
}

# line_of FILE NUMBER
line_of() {
  if [ "$2" -gt $(($(wc -l < "$1"))) ]; then echo "(end of file)"; else head -n "$2" "$1" | tail -n 1; fi
}

# same_text A B: fails, and shows the first line that differs, unless the files are the same.
same_text() {
  if difference=$(cmp "$1" "$2" 2> /dev/null); then return 0; fi
  number=${difference##* }
  # cmp names no line if one file is the start of the other.
  [ "$number" ] || number=$(($(for file; do wc -l < "$file"; done | sort -n | head -n 1) + 1))
  fail "$1 and $2 differ, first at line $number:
< $(line_of "$1" "$number")
> $(line_of "$2" "$number")"
}

same_bytes() {
  cmp "$1" "$2" >&2 || fail "$1 and $2 differ"
}

# same_tools FOLDER FOLDER: both stages made the same SubX text and the same executables.
same_tools() {
  for tool in mu subx; do
    same_text "$1/$tool.subx" "$2/$tool.subx"
    same_bytes "$1/$tool" "$2/$tool"
  done
}

# build_tools FROM TO LIBRARY: builds both tools in folder TO, with those in folder FROM.
build_tools() {
  mkdir -p "$2"
  for tool in mu subx; do
    # shellcheck disable=SC2046  # one word a file
    run "$1/mu" $(tool_sources $tool "$3") > "$2/$tool.subx"
    run "$1/subx" "$2/$tool.subx" -o "$2/$tool"
  done
}

# POSIX's `date` has no %N. One that lacks it gives no digits, and then only whole seconds count.
milliseconds() {
  now=$(date +%s.%N)
  case ${now#*.} in
    '' | *[!0-9]*) echo "${now%%.*}000" ;;
    *) echo "${now%%.*}$(printf '%.3s' "${now#*.}")" ;;
  esac
}

# report STEP FILE...: prints the time since the last report, and the start of each file's SHA-256.
report() {
  printf '%-44s %5d ms' "$1" $(($(milliseconds) - reported))
  shift
  for file; do
    printf '  %s %.12s' "${file##*/}" "$(sha256sum < "$file" 2> /dev/null || shasum -a 256 < "$file")"
  done
  echo
  reported=$(milliseconds)
}

reported=$(milliseconds)
