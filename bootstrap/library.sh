#!/bin/sh
# Writes the standard library to stdout as SubX data, for the self-hosted compiler to carry.
#
# The data is one Mu byte array. In it, each file is a line `std/PATH SIZE` and then its SIZE bytes.
# Mu reaches it through `sig library-text out: (addr handle array byte)`.

set -eu
export LC_ALL=C

archive() {
  while read -r file; do
    printf '%s %d\n' "${file#mu/}" "$(($(wc -c < "$file")))"
    cat "$file"
  done < mu/std/linux.list
}

text=$(mktemp)
trap 'rm -f "$text"' EXIT
archive > "$text"

cat << END
# Made from mu/std by bootstrap/library.sh.

== code

library-text:  # out: (addr handle array byte)
  50/push-eax
  8b/-> 1/mod 4/rm32/sib 4/base/esp 4/index/none 8/disp8 0/r32/eax
  c7 0/subop/copy 0/mod 0/rm32/eax 0x11/imm32/allocation-id
  c7 0/subop/copy 1/mod 0/rm32/eax 4/disp8 Library-text/imm32
  58/pop-to-eax
  c3/return

== data

Library-text:
  0x11/imm32/allocation-id $(printf '0x%x' "$(($(wc -c < "$text")))")/imm32/size
END

# Eight words a line; printf fills the last line with zeros. od reads words in the host's byte order, so a big-endian host must swap them.
order=
if [ "$(($(printf '\1\0' | od -An -tu2)))" != 1 ]; then order=--endian=little; fi
word=' 0x%x/imm32'
# shellcheck disable=SC2046,SC2059  # one argument a word, in a format made above
printf " $word$word$word$word$word$word$word$word\n" $(od $order -An -v -tu4 "$text")
