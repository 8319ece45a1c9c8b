# Zero-terminated strings.

# The number of bytes before the terminating zero.
fn kernel-string-length text: (addr kernel-string) -> _: int {
  var start: int <- copy text
  var size: int <- __kernel-string-size start
  return size
}

# Whether a zero-terminated string has the same bytes as `other`.
fn kernel-string-equal? text: (addr kernel-string), other: (addr array byte) -> _: boolean {
  var start: int <- copy text
  var size: int <- __kernel-string-size start
  var equal?: boolean <- __bytes-equal-string? start, size, other
  return equal?
}

# Points `out` at a copy in `pool` of a zero-terminated string, without the zero.
fn kernel-string-to-string pool: (addr allocation-descriptor), text: (addr kernel-string), out: (addr handle array byte) {
  var start: int <- copy text
  var size: int <- __kernel-string-size start
  var raw: (addr __handle) <- copy out
  __copy-to-pool pool, start, size, raw
}
