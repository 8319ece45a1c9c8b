# shellcheck shell=sh
# What the bootstrap's scripts share. They run from the root of the repository. Beyond the shell itself, this file needs only chmod.

set -eu
export LC_ALL=C

fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

# make_seed OUT: turns the seed's hex into an executable.
make_seed() {
  while read -r line; do
    for byte in ${line%%#*}; do
      printf '%b' "\\0$((0x$byte / 64))$((0x$byte / 8 % 8))$((0x$byte % 8))"
    done
  done < bootstrap/seed/seed.hex > "$1"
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
    if run "$probe" bootstrap/seed/seed.hex "$probe-again" 2> /dev/null; then return 0; fi
  done
  fail "this host cannot run i386 programs; install qemu-i386 (Debian's package is qemu-user)"
}

# sources TOOL: the Mu files of `mu`, `subx` or `utility`.
sources() {
  for list in bootstrap/common.list "bootstrap/$1.list"; do
    while read -r file; do echo "$file"; done < "$list"
  done
}

# build_tool FROM TO TOOL [FILE]: builds TOOL in the folder TO, with the self-hosted tools in the folder FROM.
build_tool() {
  run "$1/mu" --list bootstrap/common.list --list "bootstrap/$3.list" ${4:+"$4"} -o "$2/$3.subx" &&
    run "$1/subx" "$2/$3.subx" -o "$2/$3"
}
